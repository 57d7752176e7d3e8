import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect } from 'vitest';
import { BAD, GOOD, proveCases, SHOWS_BUG, TRUE_CASE } from '../checks/prove-support.ts';
import { editors, FIX, FIXED, isReview, rulingOnAll, runFix, withScriptedAgents } from '../support/fix.ts';
import { block, test } from '../support/fixtures.ts';
import { addSandbox, needsSandbox } from '../support/sandbox.ts';

beforeEach(needsSandbox);

test('a reproduced finding is fixed only while its test passes, whatever the reviewers say', async ({ box }) => {
  addSandbox(box).branch({ 'lib.sh': GOOD }, { 'lib.sh': BAD, 'clean.sh': 'rm -r $dir\n' });
  const unquoted = { finding: { claim: 'A variable is unquoted', file: 'clean.sh', line: 1 }, test: 'It deletes.' };
  const [proved, other] = (await proveCases(box, [TRUE_CASE, unquoted])).report.findings.map(({ id }) => id);
  // A review without --prove does not lose the proof.
  await box.run();
  box.calls.length = 0;
  const rounds: Record<string, string>[] = [
    { 'lib.sh': BAD.replace('* 2', '* 2 + 0'), [SHOWS_BUG.path]: 'exit 0\n' },
    { 'lib.sh': `${GOOD}# mended\n` },
    { 'lib.sh': BAD.replace('* 2', '* 2 - 0'), 'clean.sh': 'rm -r "$dir"\n' },
  ];
  box.reviewers(['claude'], (call) => {
    if (isReview(call)) return rulingOnAll(call, 'fixed');
    box.write(rounds.shift() ?? {}, join(call.cwd, 'checkout'));
    return { text: 'Done.' };
  });
  const run = await runFix(box, ...FIX, '--max-rounds', '3', '--rescuer-model', 'opus');
  expect(run).toMatchObject({
    gate: 'rounds',
    blockers: [{ id: proved }],
    fixed: [{ id: other }],
    weakened_tests: [expect.stringContaining(SHOWS_BUG.path)],
  });
  expect(run.notes.join().match(/(?<=its test did not pass after round )\d/g)).toEqual(['1', '3']);
  // The second round fixed it, so the rescuer was not sent it.
  const wasSentProof = editors(box).map(({ brief }) => block(brief, 'PROOFS')?.includes(SHOWS_BUG.content) ?? false);
  expect(wasSentProof).toEqual([true, true, false]);
  expect(editors(box).map(({ args }) => args.includes('opus'))).toEqual([false, false, true]);

  box.reviewers([], (call) => rulingOnAll(call, 'still_open')).commit({ 'notes.txt': 'more\n' });
  const { stdout } = await box.cli(['run', '--track', '--format', 'markdown']);
  expect(stdout).toContain('passes without it (as of an earlier round)');
});

test('--sandbox runs the tests on the branch, without your files or variables', async ({ buggy }) => {
  const outside = join(buggy.home, 'written');
  const command = `touch ${outside}; test -z "$CANARY" && test -f node_modules/installed && grep -q fixed users.py`;
  withScriptedAgents(addSandbox(buggy), () => FIXED);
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
  expect(run).toMatchObject({
    status: 'done',
    tests: 'pass',
    notes: [expect.stringContaining('failed before any edit')],
  });
  expect([existsSync(outside), run.stderr.includes('with your rights')]).toEqual([false, false]);
});
