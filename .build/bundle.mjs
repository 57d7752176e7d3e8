// Compiles our own TypeScript into dist/. Libraries are not bundled: they are loaded from node_modules, where `npm audit`
// sees them and updates reach them.
import { chmod, rm } from 'node:fs/promises';
import { build } from 'esbuild';
import { esbuildOptions } from './options.mjs';

await rm('dist', { recursive: true, force: true });
await build({
  ...esbuildOptions,
  entryPoints: { 'adversarial-review': 'bin/adversarial-review.ts', index: 'src/index.ts' },
  outdir: 'dist',
  // Each command loads only the chunks, and so the libraries, that it needs.
  splitting: true,
  chunkNames: 'chunks/[name]-[hash]',
});
// The script and the styles that the HTML report holds. They run in a browser, and use no library.
await build({
  entryPoints: {
    script: 'src/report/formats/html/browser/main.ts',
    style: 'src/report/formats/html/styles/main.css',
  },
  outdir: 'dist/page',
  bundle: true,
  minify: true,
  target: ['chrome120', 'firefox121', 'safari17'],
  logLevel: 'warning',
});
await chmod('dist/adversarial-review.js', 0o755);
