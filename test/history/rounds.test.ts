import { expect, test } from 'vitest';
import type { Config } from '../../schemas/config.ts';
import type { Round } from '../../schemas/ledger.ts';
import { dismissFinding, reopenFinding } from '../../src/history/dismiss.ts';
import { addReply } from '../../src/history/rounds.ts';
import type { Seat } from '../../src/reviewers/runner.ts';
import { rulingOnAll } from '../support/fix.ts';
import { replyText } from '../support/in-memory.ts';
import { AFTER, BEFORE, BUG } from '../support/planted-bug.ts';
import { TrackedBranch } from '../support/tracked-branch.ts';

const TWO = { reviewers: ['codex', 'claude'] };
const ruling = (result: string, findings?: object[]) => (seat: Seat) => rulingOnAll(seat, result, findings).text ?? '';

async function afterFirstRound(config: Config = {}) {
  const branch = new TrackedBranch({ 'users.py': BEFORE }).commit({ 'users.py': AFTER });
  const { findings } = await branch.review(() => replyText([BUG]), config);
  return { branch, id: findings[0]?.id ?? '' };
}

test('a finding that nobody mentions stays open, even when its code has changed', async () => {
  const { branch, id } = await afterFirstRound();
  expect(await branch.commit({ 'users.py': 'pass\n' }).review(() => replyText())).toMatchObject({
    verdict: 'request_changes',
    findings: [{ id, state: 'open', rounds: 2 }],
  });
});

test('one dissent keeps a finding open', async () => {
  const { branch } = await afterFirstRound(TWO);
  branch.commit({ 'users.py': 'pass\n' });
  const report = await branch.review(
    (seat) => ruling(seat.reviewer.name === 'codex' ? 'fixed' : 'still_open')(seat),
    TWO,
  );
  expect(report.findings).toHaveLength(1);
});

test.for(['low', 'medium'])('a %s finding on the same line does not displace a blocker', async (severity) => {
  const { branch, id } = await afterFirstRound();
  const milder = { ...BUG, severity, claim: 'find_user could use a conditional for a missing user' };
  const { findings } = await branch.commit({ a: 'x\n' }).review(() => replyText([milder]));
  expect(findings[0]).toMatchObject({ id, severity: 'high', claim: BUG.claim });
});

test('a dismissal covers neither other code nor a worse problem', async () => {
  const { branch, id } = await afterFirstRound();
  branch.ledger = dismissFinding(branch.ledger, id, 'no').ledger;
  const others = [
    { ...BUG, line: 5, quote: 'return other or default' },
    { ...BUG, severity: 'critical', claim: 'find_user lets a missing user log in as the default' },
  ];
  branch.commit({ 'users.py': `${AFTER}def find_other(other):\n    return other or default\n` });
  expect(await branch.review(() => replyText(others))).toMatchObject({
    findings: [{ severity: 'critical' }, { line: 5 }],
    set_aside: [],
  });
});

test('a finding that a person reopens is not closed by the same ruling again', async () => {
  const { branch, id } = await afterFirstRound();
  expect((await branch.commit({ 'users.py': 'pass\n' }).review(ruling('fixed'))).findings).toEqual([]);
  branch.ledger = reopenFinding(branch.ledger, id).ledger;
  expect((await branch.review(ruling('fixed'))).findings).toMatchObject([{ id }]);
});

test('a reply that arrives after the next round has started is not kept', async () => {
  const { branch } = await afterFirstRound();
  const first = branch.ledger.round;
  await branch.commit({ a: 'x\n' }).review(() => replyText());
  const keptFrom = (round: Round | null) =>
    round && addReply(branch.ledger, round, 'key', { texts: [] }).ledger.round?.answers;
  expect([keptFrom(first), keptFrom(branch.ledger.round)]).toEqual([{}, { key: { texts: [] } }]);
});
