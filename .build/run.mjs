// Runs one TypeScript file of this repository, which Node 20 cannot do by itself.
import { basename, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { esbuildOptions } from './options.mjs';

const [script] = process.argv.splice(2, 1);
const outfile = resolve('node_modules/.cache', `${basename(script, '.ts')}.mjs`);
// Under node_modules, Node would not find the `imports` of our package.json.
const define = { 'import.meta.url': JSON.stringify(pathToFileURL(script).href) };
await build({ ...esbuildOptions, entryPoints: [script], outfile, define });
await import(pathToFileURL(outfile).href);
