import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect } from 'vitest';
import { BAD, GOOD, proveCases, SHOWS_BUG, TRUE_CASE } from '../checks/prove-support.ts';
import { addBubblewrap, needsBubblewrap } from '../support/bubblewrap.ts';
import { editors, FIX, FIXED, isReview, rulingOnAll, runFix, withScriptedAgents } from '../support/fix.ts';
import { block, test } from '../support/fixtures.ts';

beforeEach(needsBubblewrap);

test('a reproduced finding is fixed only when its test passes, whatever the reviewers say', async ({ box }) => {
  addBubblewrap(box).branch({ 'lib.sh': GOOD }, { 'lib.sh': BAD });
  const { report } = await proveCases(box, [TRUE_CASE]);
  box.calls.length = 0;
  box.reviewers(['claude'], (call) => {
    if (isReview(call)) return rulingOnAll(call, 'fixed');
    const edit = editors(box).length === 1 ? BAD.replace('* 2', '* 2 + 0') : `${GOOD}# mended\n`;
    box.write({ 'lib.sh': edit, [SHOWS_BUG.path]: 'exit 0\n' }, join(call.cwd, 'checkout'));
    return { text: 'Done.' };
  });
  const run = await runFix(box, ...FIX);
  expect(run).toMatchObject({
    gate: 'weakened_tests',
    rounds: 2,
    blockers: [],
    fixed: [{ id: report.findings[0]?.id }],
  });
  expect(run.notes).toEqual([expect.stringMatching(/its test did not pass after round 1/)]);
  for (const { brief } of editors(box)) expect(block(brief, 'PROOFS')).toContain(SHOWS_BUG.content);
});

test('--sandbox runs the tests on the branch, without your files or variables', async ({ buggy }) => {
  const outside = join(buggy.home, 'written');
  const command = `touch ${outside}; test -z "$CANARY" && test -f node_modules/installed && ! grep -q broken users.py`;
  withScriptedAgents(addBubblewrap(buggy), (attempt) => (attempt === 1 ? { 'users.py': 'broken\n' } : FIXED));
  buggy.env.CANARY = 'seen';
  const run = await runFix(
    buggy,
    ...FIX,
    '--sandbox',
    '--test',
    command,
    '--setup',
    '/bin/mkdir node_modules && touch node_modules/installed',
  );
  expect(run).toMatchObject({ status: 'done', rounds: 2, tests: 'pass' });
  expect([existsSync(outside), run.stderr.includes('with your rights')]).toEqual([false, false]);
});

test('without a sandbox, --sandbox is refused before anything runs', async ({ buggy }) => {
  expect(await withScriptedAgents(buggy, () => FIXED).refusal([...FIX, '--sandbox', '--test', 'true'])).toContain(
    'bubblewrap',
  );
  expect(buggy.calls).toEqual([]);
});

test('a proof that --track carries over says that it is of an earlier round', async ({ box }) => {
  addBubblewrap(box).branch({ 'lib.sh': GOOD }, { 'lib.sh': BAD });
  await proveCases(box, [TRUE_CASE], '--track');
  box.commit({ 'notes.txt': 'more\n' });
  const { stdout } = await box
    .reviewers([], (call) => rulingOnAll(call, 'still_open'))
    .cli(['run', '--track', '--format', 'markdown']);
  expect(stdout).toContain('passes without it (as of an earlier round)');
});

test('a proof counts after a plain review too, and runs again when a later round may have undone the fix', async ({
  box,
}) => {
  addBubblewrap(box).branch({ 'lib.sh': GOOD }, { 'lib.sh': BAD, 'clean.sh': 'rm -r $dir\n' });
  const cases = [
    TRUE_CASE,
    { finding: { claim: 'A variable is unquoted', file: 'clean.sh', line: 1 }, test: 'It deletes.' },
  ];
  const { report } = await proveCases(box, cases);
  await box.run();
  box.calls.length = 0;
  const undone = { 'lib.sh': BAD.replace('* 2', '* 2 + 0'), 'clean.sh': 'rm -r "$dir"\n' };
  box.reviewers(['claude'], (call) => {
    if (isReview(call)) return rulingOnAll(call, 'fixed');
    box.write(editors(box).length === 1 ? { 'lib.sh': `${GOOD}# mended\n` } : undone, join(call.cwd, 'checkout'));
    return { text: 'Done.' };
  });
  const [proved, other] = report.findings.map(({ id }) => id);
  expect(await runFix(box, ...FIX)).toMatchObject({
    status: 'waiting',
    blockers: [{ id: proved }],
    fixed: [{ id: other }],
  });
});
