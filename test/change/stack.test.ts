// A branch on top of another, and what a report says was compared.
import { expect } from 'vitest';
import { loadChange } from '../../src/change/load.ts';
import { withContext } from '../../src/platform/context.ts';
import { test } from '../support/fixtures.ts';

test('--stack compares with the nearest branch below, and without it a note names that branch', async ({ buggy }) => {
  for (const name of ['middle', 'top']) {
    buggy.git('checkout', '-q', '-b', name);
    buggy.commit({ [`${name}.py`]: 'x\n' });
  }
  // Neither a copy of this branch, nor the branch of a fix that it has taken in, is below it.
  buggy.git('branch', 'adversarial-review/fix-1');
  buggy.commit({ 'top.py': 'y\n' });
  buggy.git('branch', 'backup');
  const whole = await buggy.reviewers(['codex']).run();
  expect([whole.files.length, whole.warnings]).toEqual([3, [expect.stringMatching(/on top of middle.*--stack/)]]);
  expect(await buggy.run('--stack')).toMatchObject({ files: ['top.py'], warnings: [] });
  expect((await buggy.cli(['show'])).stdout).toContain('top against middle · 1 file');

  const load = (options: object, flags = {}) =>
    withContext({ env: buggy.env }, async (context) => {
      const { change } = await loadChange({ ...options, repoDir: buggy.repo }, flags, context);
      return [change.compared, change.warnings];
    });
  buggy.userConfig('stack: true');
  expect(await load({ target: 'worktree' })).toEqual(['the working tree against middle', []]);
  expect(await load({ base: 'feature' })).toEqual(['top against feature', []]);
  expect(await load({}, { stack: false })).toEqual(['top against main', []]);
});
