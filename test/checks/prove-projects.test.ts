// Proves a true and a false finding in projects that use real test runners and a real compiler.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { beforeEach, expect } from 'vitest';
import type { TestBox } from '../support/box.ts';
import { block, test } from '../support/fixtures.ts';
import { addSandbox, BWRAP, needsSandbox, skipUnless } from '../support/sandbox.ts';
import { proveCases, type ScriptedTest } from './prove-support.ts';

beforeEach(needsSandbox);

/** In each project, the change makes `twice` lose the sign. `testOf` checks one call of it. */
async function proveBoth(box: TestBox, file: string, testOf: (input: number, output: number) => ScriptedTest) {
  const { proofs } = await proveCases(addSandbox(box), [
    { finding: { claim: 'the sign is lost', file, line: 1 }, test: testOf(-2, -4) },
    { finding: { claim: 'zero gives a wrong result', file, line: 1 }, test: testOf(0, 0) },
  ]);
  return proofs;
}

const failingWith = (text: string) => [
  { result: 'reproduced', runs: [{ output: expect.stringContaining(text) }, {}, {}, { on: 'base' }, {}] },
  { result: 'not_reproduced' },
];

test('Node, with vitest and a config file', async ({ box }) => {
  box.branch(
    {
      '.gitignore': 'node_modules\n',
      'package.json': '{"type":"module"}',
      'vitest.config.ts': 'export default { test: { globals: true } };\n',
      'src/twice.ts': 'export const twice = (n: number) => n * 2;\n',
    },
    { 'src/twice.ts': 'export const twice = (n: number) => Math.abs(n) * 2;\n' },
  );
  // Hard links are quick, but work only within one file system.
  const copy = 'cp -al "$0/." node_modules || { rm -rf node_modules; cp -a "$0/." node_modules; }';
  spawnSync('sh', ['-c', `${copy}; rm -rf node_modules/.vite*`, resolve('node_modules')], { cwd: box.repo });
  // An older bubblewrap can make a cache writable only if its folder exists.
  if (!spawnSync(BWRAP, ['--help']).stdout.includes('--ro-overlay')) box.write({ 'node_modules/.vite-temp/file': '' });
  const proofs = await proveBoth(box, 'src/twice.ts', (input, output) => ({
    path: 'twice.test.ts',
    command: ['vitest', 'run', 'twice.test.ts'],
    control: ['vitest', 'run', 'twice.test.ts', '-t', 'one'],
    content: `import { twice } from './src/twice';
test('one', () => expect(twice(1)).toBe(2));
test('other', () => expect(twice(${input})).toBe(${output}));`,
  }));
  expect(proofs).toMatchObject(failingWith('expected 4 to be -4'));
  expect(block(box.calls[1]?.brief, 'SANDBOX')).toContain('node_modules/.bin/vitest');
});

const PYTHON = '/usr/bin/python3';

test('Python, with pytest and an editable install', async ({ box, skip }) => {
  skipUnless({ skip }, spawnSync(PYTHON, ['-c', 'import pytest']).status === 0, "the system's pytest");
  box.branch(
    { '.gitignore': '.venv\n', 'src/calc/__init__.py': 'def twice(n): return n * 2\n' },
    { 'src/calc/__init__.py': 'def twice(n): return abs(n) * 2\n' },
  );
  spawnSync(PYTHON, ['-m', 'venv', '--without-pip', '--system-site-packages', '.venv'], { cwd: box.repo });
  const [version] = readdirSync(join(box.repo, '.venv/lib'));
  box.write({ [`.venv/lib/${version}/site-packages/calc.pth`]: `${box.repo}/src\n` });
  const proofs = await proveBoth(box, 'src/calc/__init__.py', (input, output) => ({
    path: 'tests/test_twice.py',
    command: ['python', '-m', 'pytest', '-q', 'tests/test_twice.py'],
    control: ['python', '-m', 'pytest', '-q', 'tests/test_twice.py::test_one'],
    content: `from calc import twice
def test_one():
    assert twice(1) == 2
def test_other():
    assert twice(${input}) == ${output}
`,
  }));
  expect(proofs).toMatchObject(failingWith('assert 4 == -4'));
  expect(block(box.calls[1]?.brief, 'SANDBOX')).toContain('runner: python3 -m pytest');
});

test('C, with cc', async ({ box, skip }) => {
  skipUnless({ skip }, existsSync('/usr/bin/cc'), 'a C compiler');
  box.branch(
    { 'twice.c': 'int twice(int n) { return n * 2; }\n' },
    { 'twice.c': 'int twice(int n) { return (n < 0 ? -n : n) * 2; }\n' },
  );
  const proofs = await proveBoth(box, 'twice.c', (input, output) => ({
    path: 'check.c',
    command: ['sh', '-c', 'cc check.c twice.c -o /tmp/check && /tmp/check'],
    control: ['sh', '-c', 'cc check.c twice.c -o /tmp/check && /tmp/check one'],
    content: `#include <assert.h>
int twice(int);
int main(int count, char **args) {
  assert(twice(1) == 2);
  if (count == 1) assert(twice(${input}) == ${output});
}`,
  }));
  expect(proofs).toMatchObject(failingWith('twice(-2) == -4'));
});
