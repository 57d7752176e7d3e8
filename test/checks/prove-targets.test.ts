import { beforeEach, expect } from 'vitest';
import { loadChange } from '../../src/change/load.ts';
import { headTree } from '../../src/checks/prove/versions.ts';
import { withContext } from '../../src/platform/context.ts';
import { createTempFolder } from '../../src/platform/temp-folder.ts';
import { createTrees } from '../../src/sandbox/trees.ts';
import type { TestBox } from '../support/box.ts';
import { test } from '../support/fixtures.ts';
import { startGitHub } from '../support/github.ts';
import { addSandbox, needsSandbox } from '../support/sandbox.ts';
import { BAD, FIX, GOOD, proveCases, SHOWS_BUG, scriptProver, TRUE_CASE } from './prove-support.ts';

beforeEach(needsSandbox);

/** lib.sh in the two versions of the code that the tests of a target would run on. */
const versionsOf = (box: TestBox, target: string) =>
  withContext({ env: box.env }, async (context) => {
    const { change } = await loadChange({ target, repoDir: box.repo }, {}, context);
    const head = await headTree(change, createTrees(change.scratch, await createTempFolder(context), context));
    const read = async (tree: string | null) => `${await change.scratch.git(['show', `${tree}:lib.sh`])}\n`;
    return { base: await read(change.base), head: await read(head) };
  });

test('uncommitted work, a patch, a commit and a range can be proved', async ({ box }) => {
  const first = addSandbox(box).commit({ 'lib.sh': GOOD, gone: 'x\n' });
  const resultOn = async (target: string) => (await proveCases(box, [TRUE_CASE], '--target', target)).results[0];
  const versions = { base: GOOD, head: BAD };
  box.write({ 'lib.sh': BAD, gone: null }).write({ 'change.patch': `${box.git('diff')}\n` }, box.home);
  expect(await resultOn('worktree')).toBe('reproduced');
  box.git('add', '-A');
  box.write({ 'lib.sh': GOOD, gone: 'x\n' });
  expect(await versionsOf(box, 'staged')).toEqual(versions);
  box.git('reset', '-q');
  expect(await resultOn(`diff:${box.home}/change.patch`)).toBe('reproduced');
  const bad = box.commit({ 'lib.sh': BAD });
  box.commit({ 'lib.sh': GOOD });
  expect(await versionsOf(box, `commit:${bad}`)).toEqual(versions);
  expect(await versionsOf(box, `range:${first}..${bad}`)).toEqual(versions);
});

test('a first commit has no base, so its control is the patch', async ({ box }) => {
  addSandbox(box).commit({ 'lib.sh': BAD });
  const { proofs } = await proveCases(
    box,
    [{ ...TRUE_CASE, test: { ...SHOWS_BUG, patch: FIX } }],
    '--target',
    'commit:HEAD',
  );
  expect(proofs).toMatchObject([{ result: 'reproduced', patch: FIX }]);
});

test('a pull request can be proved, even without a clone', async ({ box }) => {
  await startGitHub(addSandbox(box).branch({ 'lib.sh': GOOD }, { 'lib.sh': BAD }));
  scriptProver(box, [TRUE_CASE]);
  for (const cwd of [box.repo, box.home]) {
    const { findings } = await box.report(['run', '--prove', '--target', 'pr:7', '--repo', 'o/r'], { cwd });
    expect(findings[0]?.proof?.result).toBe('reproduced');
  }
});

test('a patch that cannot be applied is inconclusive, and nobody is asked for a test', async ({ box }) => {
  scriptProver(addSandbox(box), [TRUE_CASE]).commit({ 'lib.sh': 'something else\n' });
  const input = '--- a/lib.sh\n+++ b/lib.sh\n@@ -1 +1 @@\n-one\n+two\n';
  const reasonIn = async (cwd: string) =>
    (await box.report(['run', '--prove', '--target', 'diff:-'], { cwd, input })).findings[0]?.proof?.reason;
  expect(await reasonIn(box.repo)).toBe('the patch could not be applied to lib.sh');
  expect(await reasonIn(box.home)).toMatch(/no commit to be applied to/);
  expect(box.calls).toHaveLength(2);
});
