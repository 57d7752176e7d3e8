import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { reply } from '../support/box.ts';
import { BUG, block, test } from '../support/fixtures.ts';

const INSTALL = ['install', '--hook', 'pre-push'];

test('the hook reviews what is pushed, not what is checked out', async ({ buggy }) => {
  buggy.git('init', '-q', '--bare', '../remote');
  buggy.git('remote', 'add', 'origin', '../remote');
  buggy.installCli();
  buggy.reviewers(['codex'], ({ brief }) => reply(brief.includes(`+    ${BUG.quote}`) ? [BUG] : []));
  await buggy.cli(INSTALL);
  /** Whether the push went through, and the files of each review. */
  const push = async (...refs: string[]) => {
    const { exitCode } = await buggy.exec('git', ['push', 'origin', ...refs]);
    return [exitCode === 0, buggy.calls.splice(0).map(({ brief }) => block(brief, 'FILES')?.match(/^\S+ \(\w+/gm))];
  };

  expect(await push('main')).toEqual([true, [['users.py (added']]]);
  buggy.git('tag', '-am', 'release', 'v1', 'main');
  expect(await push('v1')).toEqual([true, []]);
  buggy.git('checkout', '-q', 'main');
  expect(await push('feature')).toEqual([false, [['users.py (modified']]]);
  expect(await push('--no-verify', 'feature')).toEqual([true, []]);
  buggy.git('checkout', '-q', 'feature');
  buggy.commit({ 'a.py': 'x\n' });
  expect(await push('feature', 'feature:copy', ':v1')).toEqual([true, [['a.py (added']]]);
});

test("install respects core.hooksPath, can be repeated, and leaves the user's own hook alone", async ({ buggy }) => {
  buggy.git('config', 'core.hooksPath', 'tools/hooks');
  const file = join(buggy.repo, 'tools/hooks/pre-push');
  expect(await buggy.cli(INSTALL)).toMatchObject({
    stdout: `Wrote ${file}`,
    stderr: expect.stringContaining('not on PATH'),
  });
  expect((await buggy.cli(INSTALL)).stdout).toContain('already installed');
  expect(await buggy.write({ [file]: 'mine' }).refusal(INSTALL)).toMatch(/left as it is; add this line/);
  expect(readFileSync(file, 'utf8')).toBe('mine');
});
