import { existsSync, readdirSync } from 'node:fs';
import { expect } from 'vitest';
import { CLI, type TestBox } from '../support/box.ts';
import { test } from '../support/fixtures.ts';

const inShell = (box: TestBox, rest: string) =>
  box.reviewers(['codex']).exec('/bin/sh', ['-c', `node '${CLI}' run --quiet ${rest}`]);

test('a body at the limit is reviewed, and one byte more is refused', async ({ buggy }) => {
  expect(
    (
      await buggy
        .reviewers(['codex'])
        .write({ b: 'x'.repeat(256_000) })
        .run('--body-file', 'b')
    ).verdict,
  ).toBe('approve');
  expect(await buggy.refusal(['run', '--body-file', 'b', '--title', 'x'])).toMatch(/over the limit of 256 kB/);
});

test('a config past the limit is refused', async ({ buggy }) => {
  expect(await buggy.userConfig('#'.repeat(1_000_001)).refusal(['run'])).toMatch(/over the limit of 1 MB/);
});

test('a diff past the limit is refused, from a pipe and from git', async ({ buggy }) => {
  // Other processes make and read the 100 MB, so that this one stays small.
  await buggy.exec('node', ['-e', `fs.writeFileSync('huge.py', ('x'.repeat(999) + '\\n').repeat(100_001))`]);
  const refused = { exitCode: 2, stderr: expect.stringMatching(/^[^\n]*over the limit of 100 MB[^\n]*$/) };
  expect(await inShell(buggy, '--target diff:- < huge.py')).toMatchObject(refused);
  buggy.commit();
  expect(await inShell(buggy, '')).toMatchObject(refused);
});

test('an unusable temp folder names the fix', async ({ buggy }) => {
  expect(await buggy.refusal(['run'], { env: { TMPDIR: '/dev/null' } })).toMatch(/set TMPDIR/);
});

test('a reader that goes away is no error', async ({ buggy }) => {
  expect((await inShell(buggy, '| true')).stderr).toBe('');
  expect(await inShell(buggy, '>&-')).toMatchObject({ exitCode: 0, stderr: '' });
  expect(readdirSync(buggy.temp)).toEqual([]);
});

test.skipIf(!existsSync('/dev/full'))('a full disk is an error, and does not lose the report', async ({ buggy }) => {
  expect(await inShell(buggy, '> /dev/full')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/^adversarial-review: cannot write to stdout.*$/),
  });
  expect(await buggy.cli(['run', '--output', '/dev/full'])).toMatchObject({
    exitCode: 2,
    stdout: expect.stringContaining('"approve"'),
  });
});
