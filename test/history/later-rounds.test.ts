import { expect, test } from 'vitest';
import { listKnown } from '../../src/known/ledger.ts';
import type { Seat } from '../../src/reviewers/runner.ts';
import { groupingOf, rulingOnAll } from '../support/fix.ts';
import { AFTER, BEFORE, BUG, lines } from '../support/fixtures.ts';
import { replyText, TIMED_OUT } from '../support/in-memory.ts';
import { TrackedBranch } from '../support/tracked-branch.ts';

const raising = () => replyText([BUG]);
const silent = () => replyText();
const ruling = (result: string) => (seat: Seat) => rulingOnAll(seat, result).text ?? '';

const buggyBranch = () => new TrackedBranch({ 'users.py': BEFORE }).commit({ 'users.py': AFTER });
const firstRound = async (branch: TrackedBranch) => (await branch.review(raising)).findings[0]?.id ?? '';

test('identity survives moved lines, a rename and rewording', async () => {
  const branch = new TrackedBranch({}).commit({ 'users.py': AFTER });
  const id = await firstRound(branch);
  branch.commit({ 'users.py': null, 'accounts.py': lines(60, (n) => `import m${n}`) + AFTER });
  const reworded = {
    ...BUG,
    file: 'accounts.py',
    claim: 'Unknown ids silently yield None, where callers expect an exception',
    evidence: 'UserNotFound was dropped.',
  };
  const other = { ...reworded, claim: 'A falsy record is replaced', evidence: 'Zero-length rows count as absent.' };
  const script = (seat: Seat) => groupingOf(seat, [BUG.claim, reworded.claim])?.text ?? replyText([other, reworded]);
  expect((await branch.review(script, { full: true })).findings).toMatchObject([
    { claim: other.claim, state: 'new' },
    { id, file: 'accounts.py', line: 63, state: 'open' },
  ]);
});

test('a fixed finding is set aside once, and reopens if it returns', async () => {
  const branch = buggyBranch();
  const id = await firstRound(branch);
  expect(await branch.commit({ 'users.py': `${BEFORE}# fixed\n` }).review(ruling('fixed'))).toMatchObject({
    verdict: 'approve',
    findings: [],
    set_aside: [{ id, why: 'fixed' }],
  });
  expect((await branch.commit({ other: 'x\n' }).review(ruling('fixed'))).set_aside).toEqual([]);
  expect((await branch.commit({ 'users.py': AFTER }).review(raising)).findings).toMatchObject([{ id, state: 'open' }]);
});

test('a dismissal lasts while its code does, and its reason reaches no model', async () => {
  const branch = buggyBranch();
  const id = await firstRound(branch);
  const briefs: string[] = [];
  const quoting = (quote: string) => (seat: Seat) => (briefs.push(seat.brief), replyText([{ ...BUG, quote }]));
  branch.dismiss(id).commit({ 'users.py': `# moved\n${AFTER}` });
  expect(await branch.review(quoting(BUG.quote))).toMatchObject({
    verdict: 'approve',
    set_aside: [{ id, why: 'dismissed', reason: 'a private reason' }],
  });
  branch.commit({ 'users.py': AFTER.replace('or default', 'or None') });
  expect((await branch.review(quoting('return user or None'))).verdict).toBe('request_changes');
  expect(briefs.join()).not.toContain('private reason');
});

test('a dissent counts when it comes in a rerun, and is not undone by another', async () => {
  const branch = buggyBranch();
  await branch.review(raising, { reviewers: ['codex', 'claude'] });
  branch.commit({ 'users.py': 'pass\n' });
  const script = (seat: Seat) => ruling(seat.reviewer.name === 'codex' ? 'fixed' : 'still_open')(seat);
  const counts: number[] = [];
  for (const reviewers of [['codex'], ['codex', 'claude'], ['codex']])
    counts.push((await branch.review(script, { reviewers })).findings.length);
  expect(counts).toEqual([0, 1, 1]);
});

test('what was excluded, or only has a framing note, is sent again', async () => {
  const branch = buggyBranch().commit({ 'other.py': 'x\n' });
  await branch.review(silent, { exclude: ['users.py'] });
  expect((await branch.commit({ a: 'x\n' }).review(silent)).files).toContain('users.py');
  const noting = () => replyText([], { framing_notes: ['Undersold.'] });
  await branch.review(noting, { panel: 'team' });
  expect((await branch.commit({ b: 'x\n' }).review(noting, { panel: 'team' })).files).toContain('users.py');
});

test.for([{ effort: 'high' }, { blind: true }])('earlier commits are sent again under %j', async (config) => {
  const branch = buggyBranch();
  await branch.review(silent);
  expect((await branch.commit({ a: 'x\n' }).review(silent, config)).files).toContain('users.py');
});

test('a review of an older commit does not end a dismissal on newer code', async () => {
  const branch = new TrackedBranch({}).commit({ 'a.py': 'x\n' }).commit({ 'users.py': AFTER });
  await branch.dismiss(await firstRound(branch)).review(silent, {}, 1);
  expect(await branch.review(raising)).toMatchObject({ findings: [], set_aside: [{ why: 'dismissed' }] });
});

test('a review that leaves a file out cannot close a finding on its deleted line', async () => {
  const branch = buggyBranch();
  const { findings } = await branch.review(() => replyText([{ ...BUG, line: 4, quote: 'raise UserNotFound(id)' }]));
  expect(findings).toMatchObject([{ side: 'old' }]);
  branch.commit({ 'other.py': 'x = 1\n' });
  expect(await branch.review(ruling('fixed'), { exclude: ['users.py'] })).toMatchObject({
    verdict: 'request_changes',
    set_aside: [],
  });
});

test('a finding stays listed after a failed review, or one of other paths, of the same change', async () => {
  const branch = buggyBranch().commit({ 'notes.txt': 'more\n' });
  const { findings } = await branch.review(raising, { track: false });
  await branch.review(silent, { track: false, paths: ['notes.txt'] });
  await branch.review(() => TIMED_OUT, { track: false });
  const { ledger } = branch;
  expect(listKnown(ledger.known, ledger, undefined)).toMatchObject([
    { finding: { id: findings[0]?.id }, status: 'open' },
  ]);
});
