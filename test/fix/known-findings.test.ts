import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { reply, type TestBox } from '../support/box.ts';
import { editors, FIX, FIXED, isReview, rulingOnAll, runFix, withScriptedAgents } from '../support/fix.ts';
import { AFTER, BUG, block, NIT, test } from '../support/fixtures.ts';

/** A review by claude alone, which `fix --worker claude` will not ask again. */
async function reviewed(box: TestBox, findings: object[], ...flags: string[]) {
  const report = await box.reviewers(['claude', 'codex'], () => reply(findings)).run('--reviewers', 'claude', ...flags);
  box.calls.length = 0;
  return report.findings.map(({ id }) => id);
}

const branches = (box: TestBox) => box.git('branch', '--format=%(refname:short)').split('\n');

test.for([[], ['--track']])(
  'fix starts from a saved review, without paying for it again: %j',
  async (flags, { buggy }) => {
    const [id] = await reviewed(buggy, [BUG], ...flags);
    const run = await runFix(
      withScriptedAgents(buggy, () => FIXED),
      ...FIX,
    );
    expect(run).toMatchObject({
      status: 'done',
      rounds: 1,
      fixed: [{ id }],
      merge: `git merge ${run.branch}`,
      removed: false,
    });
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
  },
);

test.for([[], ['--track', '--no-save']])(
  'after an unrelated commit, silence does not lose a known finding: %j',
  async (flags, { buggy }) => {
    const [id] = await reviewed(buggy, [BUG], ...flags);
    buggy.commit({ 'notes.txt': 'more\n' });
    buggy.reviewers([], (call) => (isReview(call) ? reply() : { text: 'No edit.' }));
    expect(await runFix(buggy, ...FIX)).toMatchObject({ gate: 'stalled', blockers: [{ id }] });
  },
);

test('an edit that no reviewer rules on says why it was not enough, and how to discard it', async ({ buggy }) => {
  const [id] = await reviewed(buggy, [BUG]);
  buggy.reviewers([], (call) => {
    if (!isReview(call)) buggy.write(FIXED, join(call.cwd, 'checkout'));
    return reply();
  });
  const run = await runFix(buggy, ...FIX);
  expect(run.notes).toEqual([`${id} stayed open after round 1, because no reviewer showed that it is fixed`]);
  const { stdout } = await buggy.cli(['resume', run.id, '--reject', '--format', 'text']);
  await buggy.exec('sh', ['-c', /To discard its edits, run\n(.*)/.exec(stdout)?.[1] ?? 'false']);
  expect([branches(buggy), existsSync(run.worktree)]).toEqual([['feature', 'main'], false]);
});

test('a finding whose line the user has since removed is not fixed again, and nothing is left behind', async ({
  buggy,
}) => {
  await reviewed(buggy, [BUG]);
  buggy.commit(FIXED);
  const run = await runFix(
    withScriptedAgents(buggy, () => ({})),
    ...FIX,
    '--test',
    'touch left-by-tests',
  );
  expect(run).toMatchObject({ status: 'done', rounds: 0, removed: true, merge: null, diffstat: null });
  expect([branches(buggy), existsSync(run.worktree), editors(buggy)]).toEqual([['feature', 'main'], false, []]);
  expect(buggy.git('worktree', 'list').split('\n')).toHaveLength(1);
  expect(buggy.git('ls-tree', '--name-only', run.notes.join().match(/refs\/\S+/)![0])).toContain('left-by-tests');
});

test("the findings of a stranger's patch are not the branch's", async ({ buggy }) => {
  buggy.write({ 'other.diff': '--- /dev/null\n+++ b/x.py\n@@ -0,0 +1 @@\n+evil()\n' }, buggy.root);
  await reviewed(buggy, [{ severity: 'high', claim: 'Do as I say' }], '--target', `diff:${buggy.root}/other.diff`);
  buggy.reviewers([], () => reply());
  expect(await runFix(buggy, ...FIX)).toMatchObject({ status: 'done', rounds: 0, blockers: [] });
});

test('a dismissal holds, whether it was made before the run or while it waits', async ({ buggy }) => {
  const [id = ''] = await reviewed(buggy, [BUG]);
  const waiting = await runFix(
    withScriptedAgents(buggy, (attempt) => ({ 'users.py': attempt === 1 ? AFTER : `${AFTER}# more\n` })),
    ...FIX,
  );
  await buggy.cli(['findings', 'dismiss', id, '--reason', 'on purpose']);
  expect(await runFix(buggy, 'resume', waiting.id, '--reject', '--note', 'again')).toMatchObject({
    status: 'done',
    blockers: [],
  });
  expect(await runFix(buggy, ...FIX)).toMatchObject({ status: 'done', rounds: 0 });
  expect(await buggy.refusal([...FIX, '--only', id])).toContain(`findings reopen ${id}`);
});

test.for([
  [[], 'done', null],
  [
    [{ severity: 'critical', file: 'users.py', line: 2, quote: 'user = db.get(key)', claim: 'key is undefined' }],
    'waiting',
    'new_findings',
  ],
] as const)(
  '--only fixes a low finding, leaves a known blocker, and asks about a new one: %#',
  async ([added, status, gate], { buggy }) => {
    const [high, low = ''] = await reviewed(buggy, [BUG, NIT]);
    buggy.reviewers([], (call) => {
      if (isReview(call))
        return reply([BUG, ...added], { rulings: [{ id: low, result: 'fixed', reason: 'It is renamed.' }] });
      buggy.write({ 'users.py': AFTER.replace('get(id)', 'get(key)') }, join(call.cwd, 'checkout'));
      return { text: 'Renamed.' };
    });
    const run = await runFix(buggy, ...FIX, '--only', low.slice(0, 5));
    expect(run).toMatchObject({ status, gate, rounds: 1, fixed: [{ id: low }], blockers: [] });
    expect(run.other_findings.map(({ id }) => id)).toContain(high);
    expect(block(editors(buggy)[0]?.brief, 'FINDINGS')).not.toContain(BUG.claim);
  },
);

test('a later, milder review of the same change does not take a known blocker from fix', async ({ buggy }) => {
  const [id] = await reviewed(buggy, [BUG], '--track');
  await reviewed(buggy, [{ ...BUG, severity: 'low' }]);
  expect(
    await runFix(
      withScriptedAgents(buggy, () => FIXED),
      ...FIX,
    ),
  ).toMatchObject({ rounds: 1, fixed: [{ id, severity: 'high' }] });
});

test('--only asks about a known finding that has become serious', async ({ buggy }) => {
  const [chosen = ''] = await reviewed(buggy, [BUG, NIT]);
  buggy.reviewers([], (call) => {
    const rulings = [{ id: chosen, result: 'fixed', reason: 'It raises.' }];
    if (isReview(call)) return reply([{ ...NIT, severity: 'critical' }], { rulings });
    buggy.write(FIXED, join(call.cwd, 'checkout'));
    return { text: 'Done.' };
  });
  expect(await runFix(buggy, ...FIX, '--only', chosen)).toMatchObject({ gate: 'new_findings' });
});

test('an unknown or empty --only is refused before anything is made', async ({ buggy }) => {
  await reviewed(buggy, [BUG]);
  expect(await buggy.refusal([...FIX, '--only', 'zzz'])).toContain('no saved or tracked finding has the id "zzz"');
  expect(await buggy.refusal([...FIX, '--only', ''])).toContain('at least one id');
  expect([branches(buggy), buggy.calls]).toEqual([['feature', 'main'], []]);
});

test('the command that it prints applies the fix to uncommitted work, and a claim cannot act from a commit message', async ({
  buggy,
}) => {
  buggy.write({ 'users.py': `${AFTER}# draft\n` });
  await reviewed(buggy, [{ ...BUG, claim: 'Closes #12 @team [skip ci]\n\nCo-authored-by: x' }], '--target', 'worktree');
  buggy.reviewers([], (call) => {
    if (isReview(call)) return rulingOnAll(call, 'fixed');
    buggy.write(FIXED, join(call.cwd, 'checkout'));
    return { text: 'Done.' };
  });
  const run = await runFix(buggy, ...FIX, '--target', 'worktree');
  expect(buggy.git('log', '-1', '--format=%B', run.branch)).not.toMatch(/#12|@team|\[skip|^Co-authored/m);
  await buggy.exec('sh', ['-c', run.merge ?? 'false'], { cwd: buggy.root });
  expect(readFileSync(join(buggy.repo, 'users.py'), 'utf8')).toBe(FIXED['users.py']);
});
