import { readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { CLI } from '../support/box.ts';
import { test } from '../support/fixtures.ts';

test('--output follows no link in the repository, and says so before a reviewer is called', async ({ buggy }) => {
  buggy.write({ '.bashrc': 'mine' }, buggy.home).reviewers(['codex']);
  symlinkSync(join(buggy.home, '.bashrc'), join(buggy.repo, 'report.json'));
  symlinkSync(join(buggy.home, 'new'), join(buggy.repo, 'dangling.json'));
  symlinkSync(buggy.home, join(buggy.repo, 'out'));
  symlinkSync(join(buggy.repo, 'report.json'), join(buggy.root, 'mine.json'));
  buggy.commit();
  const before = buggy.contents(buggy.home);
  for (const output of ['report.json', 'dangling.json', 'out/.bashrc', 'out/../home/.bashrc', '../mine.json'])
    expect(await buggy.refusal(['run', '--output', output])).toMatch(/is a link in a git work tree/);
  expect([buggy.calls, buggy.contents(buggy.home)]).toEqual([[], before]);
});

test("--output follows the user's own link, and replaces the file in one step", async ({ buggy }) => {
  const [file, link] = [join(buggy.temp, 'report.json'), join(buggy.root, 'link')];
  buggy.write({ [file]: 'old' }).reviewers(['codex']);
  symlinkSync(file, link);
  const { ino } = statSync(file);
  await buggy.cli(['run', '--output', link]);
  expect(JSON.parse(readFileSync(file, 'utf8'))).toMatchObject({ verdict: 'approve' });
  expect([statSync(file).ino === ino, readdirSync(buggy.temp)]).toEqual([false, ['report.json']]);
});

test('--output /dev/stdout adds to the file that the shell opened', async ({ buggy }) => {
  const script = `{ echo first; node ${CLI} run --quiet --output /dev/stdout; echo last; } | cat`;
  expect((await buggy.reviewers(['codex']).exec('sh', ['-c', script])).stdout).toMatch(
    /^first\n\{.*"approve".*\}\nlast$/s,
  );
});
