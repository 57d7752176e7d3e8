import { readdirSync, readFileSync } from 'node:fs';
import { builtinModules } from 'node:module';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../package.json' with { type: 'json' };
import { unique } from '../src/platform/lists.ts';

// The table in docs/architecture.md lists the layers from top to bottom, so the page cannot drift from the code.
const LAYERS = Array.from(
  (/^## Folders\n[^]*?(?=^## )/m.exec(readFileSync('docs/architecture.md', 'utf8'))?.[0] ?? '').matchAll(
    /^\| `([^`]+)`/gm,
  ),
  ([, path = '']) => path,
);

type Import = { from: string; to: string; typeOnly: boolean };

const importsIn = (from: string, code: string): Import[] =>
  Array.from(code.matchAll(/^(?:import|export) (type )?[^;]*?from '([^']+)'|\bimport\('([^']+)'\)/gm), (match) => {
    const to = match[2] ?? match[3] ?? '';
    return { from, to: to.startsWith('.') ? `./${join(dirname(from), to)}` : to, typeOnly: Boolean(match[1]) };
  });

/** Every layer has its own rank, so two folders that import each other always break the order, even for types. */
function againstTheOrder(imports: Import[]): Import[] {
  const rankOf = (path: string) => LAYERS.findIndex((layer) => path.startsWith(layer));
  return imports.filter(
    ({ from, to }) => /^\.\/.*\.ts$/.test(to) && (rankOf(from) < 0 || rankOf(to.slice(2)) < rankOf(from)),
  );
}

const files = ['bin', 'schemas', 'backends', 'src']
  .flatMap((top) => readdirSync(top, { recursive: true }).map((name) => join(top, String(name))))
  .filter((path) => path.endsWith('.ts'));
// Two backends hold a script as a raw string, whose imports are not ours.
const imports = files.flatMap((file) => importsIn(file, readFileSync(file, 'utf8').replace(/`import [^]*?\n`;/, '')));

test('a folder imports only from those below it', () => {
  expect(imports.length).toBeGreaterThan(500);
  expect(againstTheOrder(imports)).toEqual([]);
});

test('that check catches a cycle between folders, and a folder that is not listed', () => {
  const cycle = [
    ...importsIn('src/change/a.ts', "import type {\n  B,\n} from '../workspace/b.ts';"),
    ...importsIn('src/workspace/c.ts', "const d = await import('../change/d.ts');"),
    ...importsIn('src/other/e.ts', "export { f } from '../platform/f.ts';"),
  ];
  expect(againstTheOrder(cycle).map(({ from }) => from)).toEqual(['src/change/a.ts', 'src/other/e.ts']);
});

test('processes are started only with execa, and only in src/platform', () => {
  expect(
    imports
      .filter(({ to }) => /child_process|^execa$/.test(to))
      .map(({ from, to }) => `${from} ${to}`)
      .sort(),
  ).toEqual(['src/platform/process.ts execa', 'src/platform/watchdog.ts execa']);
});

test('the dependencies are exactly the libraries that run in production', () => {
  const libraries = imports
    .filter(({ to, typeOnly }) => !typeOnly && !to.startsWith('.') && !builtinModules.includes(to.replace('node:', '')))
    .map(({ to }) => /^(@[^/]+\/)?[^/]+/.exec(to)?.[0] ?? '');
  expect(unique(libraries).sort()).toEqual(Object.keys(manifest.dependencies));
});

test('every source file opens with a comment', () => {
  expect(files.filter((file) => !/^(#!.*\n)?\/\/ /.test(readFileSync(file, 'utf8')))).toEqual([]);
});

test('no file imports itself through others', () => {
  let remaining = imports.filter(({ to }) => to.startsWith('./'));
  // An import of a file that imports nothing is in no circle, so dropping those until none is left leaves only circles.
  for (let count = Infinity; remaining.length < count; ) {
    count = remaining.length;
    const importers = new Set(remaining.map(({ from }) => `./${from}`));
    remaining = remaining.filter(({ to }) => importers.has(to));
  }
  expect(remaining).toEqual([]);
});
