// A limit on the size of files cuts a write short in the same way as a full disk, and needs no privileges.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { CLI, reply, type TestBox } from '../support/box.ts';
import { BUG, test } from '../support/fixtures.ts';

/** `ulimit` counts in blocks of 512 bytes. */
const withLittleRoom = (box: TestBox, command: string) =>
  box.exec('sh', ['-c', `ulimit -f 1; trap '' XFSZ; node ${CLI} ${command}`]);

test('a write that is cut short is an error, and leaves the old file whole', async ({ buggy }) => {
  const output = join(buggy.home, 'report.json');
  const { findings } = await buggy.reviewers(['codex'], () => reply([BUG])).run('--track');
  await buggy.cli(['show', '--format', 'json', '--output', output]);
  const before = buggy.contents(buggy.home);

  for (const command of [`findings dismiss ${findings[0]?.id} --reason no`, `show --format html --output ${output}`]) {
    const { exitCode, stdout, stderr } = await withLittleRoom(buggy, command);
    expect([exitCode, stdout.includes('is dismissed'), stderr]).toEqual([2, false, expect.stringContaining('EFBIG')]);
    expect(buggy.contents(buggy.home)).toEqual(before);
  }
  expect(await withLittleRoom(buggy, `show --format json > ${buggy.root}/cut.json`)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('cannot write to stdout'),
  });
});

test('a config that cannot be written whole is not left half written', async ({ buggy }) => {
  expect(await withLittleRoom(buggy, 'init')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('EFBIG') });
  expect(readdirSync(buggy.repo).sort()).toEqual(['.git', 'users.py']);
  await buggy.cli(['init']);
  expect(readFileSync(join(buggy.repo, '.adversarial-review.yaml'), 'utf8')).toContain('# exclude');
});
