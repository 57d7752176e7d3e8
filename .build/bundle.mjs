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
await chmod('dist/adversarial-review.js', 0o755);
