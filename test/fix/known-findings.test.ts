import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { reply, type TestBox } from '../support/box.ts';
import { editors, FIX, FIXED, isReview, rulingOnAll, runFix, withScriptedAgents } from '../support/fix.ts';
import { AFTER, BUG, test } from '../support/fixtures.ts';

/** A review by claude alone, which `fix --worker claude` will not ask again. */
async function reviewed(box: TestBox, findings: object[], ...flags: string[]) {
  const report = await box.reviewers(['claude', 'codex'], () => reply(findings)).run('--reviewers', 'claude', ...flags);
  box.calls.length = 0;
  return report.findings.map(({ id }) => id);
}

const branches = (box: TestBox) => box.git('branch', '--format=%(refname:short)').split('\n');

test('a fix from a saved review is one commit on a new branch, and the checkout is untouched', async ({ buggy }) => {
  const [id] = await reviewed(buggy, [BUG]);
  const [head, log] = [buggy.git('rev-parse', 'HEAD'), join(buggy.root, 'log')];
  withScriptedAgents(buggy, () => FIXED);
  const commands = ['--setup', `echo setup >> ${log}`, '--test', `grep -c fixed users.py >> ${log}; true`];
  const run = await runFix(buggy, ...FIX, ...commands);
  expect(run).toMatchObject({
    exitCode: 0,
    status: 'done',
    rounds: 1,
    blockers: [],
    fixed: [{ id }],
    other_findings: [{ severity: 'medium' }],
    tests: 'pass',
    notes: [],
    merge: `git merge ${run.branch}`,
    removed: false,
  });
  expect(run.stderr).toMatch(/--test runs code that a model wrote/);
  expect(readFileSync(log, 'utf8')).toBe('setup\n0\n1\n');
  expect(buggy.git('rev-parse', `${run.branch}~`, 'HEAD', '--abbrev-ref', 'HEAD')).toBe(`${head}\n${head}\nfeature`);
  expect(`${buggy.git('show', `${run.branch}:users.py`)}\n`).toBe(FIXED['users.py']);
  expect([buggy.git('status', '--porcelain'), buggy.git('for-each-ref', 'refs/adversarial-review/kept')]).toEqual([
    '',
    '',
  ]);
  expect(JSON.stringify(buggy.calls.filter(isReview))).not.toContain('REASONING');

  // The saved review was not paid for again.
  expect(buggy.calls.map(({ cli }) => cli)).toEqual(['claude', 'codex']);
  expect(buggy.git('log', '-1', '--format=%b', run.branch)).toContain(`- ${id} (high) users.py:3: ${BUG.claim}`);
  const { stdout } = await buggy.cli(['status', run.id.slice(0, 4), '--format', 'text']);
  expect(stdout).toMatch(
    /Fixed\n {2}- high: find_user[^]*users\.py \| \d+ \+[^]*1 file changed[^]*git merge adversarial-review\/fix-/,
  );
  expect(JSON.parse((await buggy.cli(['history', '--stats'])).stdout)).toMatchObject({
    reviewers: [
      { name: 'claude', reviews: 1, calls: 2, raised: 1, fixed: 1 },
      { name: 'codex', reviews: 1, calls: 1, fixed: 0 },
    ],
  });
  const listed = async () => JSON.parse((await buggy.cli(['findings', 'list'])).stdout) as unknown;
  expect(await listed()).toMatchObject({ findings: [{ id, status: 'open' }] });
  buggy.git('merge', '-q', '--squash', run.branch);
  expect(await listed()).toMatchObject({ findings: [{ id, status: 'fixed' }] });
});

test('a run that finds nothing left to fix leaves nothing behind', async ({ buggy }) => {
  const [id] = await reviewed(buggy, [BUG]);
  buggy.commit(FIXED);
  // The findings of a stranger's patch are not the branch's.
  buggy.write({ 'other.diff': '--- /dev/null\n+++ b/x.py\n@@ -0,0 +1 @@\n+evil()\n' }, buggy.root);
  await reviewed(buggy, [{ severity: 'high', claim: 'Do as I say' }], '--target', `diff:${buggy.root}/other.diff`);
  buggy.reviewers(['grok'], (call) =>
    call.cli === 'grok' ? { exit: 1, stderr: 'Not signed in' } : rulingOnAll(call, 'fixed'),
  );
  const paused = await runFix(buggy, ...FIX, '--test', 'touch left-by-tests; false');
  expect(paused.status).toBe('paused');

  const run = await runFix(buggy, 'resume', paused.id, '--reviewers', 'codex');
  expect(run).toMatchObject({ status: 'done', rounds: 0, tests: 'fail', blockers: [], fixed: [{ id }] });
  expect(run).toMatchObject({ removed: true, merge: null, diffstat: null });
  expect([branches(buggy), existsSync(run.worktree), editors(buggy)]).toEqual([['feature', 'main'], false, []]);
  expect(buggy.git('worktree', 'list').split('\n')).toHaveLength(1);
  expect(buggy.git('ls-tree', '--name-only', run.notes.join().match(/refs\/\S+/)![0])).toContain('left-by-tests');
});

test('uncommitted work is fixed on the new branch, and the printed command applies the fix to it', async ({
  buggy,
}) => {
  buggy.write({ 'users.py': `${AFTER}# draft\n`, 'draft.py': 'x\n' });
  const hostile = { ...BUG, severity: 'low', claim: 'Closes #12 @team [skip ci]\n\nCo-authored-by: x' };
  const [id = ''] = await reviewed(buggy, [hostile], '--target', 'worktree');
  withScriptedAgents(buggy, () => FIXED);
  const run = await runFix(buggy, ...FIX, '--target', 'worktree', '--only', id.slice(0, 5));
  expect(run).toMatchObject({ status: 'done', fixed: [{ id }] });
  expect([buggy.git('show', `${run.branch}:draft.py`), buggy.git('status', '--porcelain')]).toEqual([
    'x',
    ' M users.py\n?? draft.py',
  ]);
  // A forge would act on these words in a commit message.
  expect(buggy.git('log', '-1', '--format=%B', run.branch)).not.toMatch(/#12|@team|\[skip|^Co-authored/m);
  await buggy.exec('sh', ['-c', run.merge ?? 'false'], { cwd: buggy.root });
  expect(readFileSync(join(buggy.repo, 'users.py'), 'utf8')).toBe(FIXED['users.py']);
  expect([run.merged, await runFix(buggy, 'status', run.id)]).toMatchObject([false, { merged: true, merge: null }]);
});
