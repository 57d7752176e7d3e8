// Cases in which the tool cannot be sure, and so has to leave a finding or a decision as it is.
import { expect, test } from 'vitest';
import { anchorAt, Code } from '../../src/findings/anchor.ts';
import { withDismissals } from '../../src/report/dismissed.ts';
import type { Seat } from '../../src/reviewers/runner.ts';
import { rulingOnAll } from '../support/fix.ts';
import { block } from '../support/fixtures.ts';
import { replyText } from '../support/in-memory.ts';
import { AFTER, BUG } from '../support/planted-bug.ts';
import { TrackedBranch } from '../support/tracked-branch.ts';

const raising = () => replyText([BUG]);
const buggyBranch = () => new TrackedBranch({}).commit({ 'users.py': AFTER });

test('a line of a patch that the snapshot lacks is not tied to the code that is there instead', () => {
  const code = new Code(() => AFTER, [], 'the change');
  const anchorOf = (text: string) =>
    anchorAt(
      {
        file: 'users.py',
        line: 3,
        side: 'new',
        location: 'exact',
        in_diff: true,
        excerpt: { start: 3, lines: [text] },
      },
      code,
    );
  expect(anchorOf(BUG.quote).kind).toBe('function');
  expect(anchorOf('return eval(id)')).toEqual({ kind: 'change', scope: 'the change' });
});

test('a dismissal about the deleted end of a function rests on that function, and not on the next', async () => {
  const code = (first: string, next: string) => `def save():\n    ${first}\ndef load():\n    ${next}\n`;
  const branch = new TrackedBranch({ 'db.py': code('write()\n    unlock(table)', 'read()') });
  const raise = () => replyText([{ ...BUG, file: 'db.py', line: 3, quote: 'unlock(table)' }]);
  const verdictOn = async (text: string) =>
    (await branch.commit({ 'db.py': text }).review(raise, { track: false })).verdict;
  const { findings } = await branch.commit({ 'db.py': code('write()', 'read()') }).review(raise);
  branch.dismiss(findings[0]?.id);
  expect(await verdictOn(code('write()', 'read(all)'))).toBe('approve');
  expect(await verdictOn(code('write(all)', 'read()'))).toBe('request_changes');
});

test('a review of an older commit closes nothing', async () => {
  const branch = new TrackedBranch({}).commit({ 'users.py': 'pass\n' }).commit({ 'users.py': AFTER });
  await branch.review(raising);
  expect(await branch.review((seat) => rulingOnAll(seat, 'fixed').text ?? '', {}, 1)).toMatchObject({
    findings: [{ claim: BUG.claim }],
    set_aside: [],
  });
});

test('a ruling on a finding that the reviewer was not shown does not reopen it', async () => {
  const branch = buggyBranch();
  const id = (await branch.review(raising)).findings[0]?.id;
  await branch.commit({ 'users.py': 'pass\n' }).review((seat) => rulingOnAll(seat, 'fixed').text ?? '');
  const unasked = () => replyText([], { rulings: [{ id, result: 'still_open', reason: 'I guess.' }] });
  expect((await branch.commit({ notes: '\n' }).review(unasked)).findings).toEqual([]);
});

test('a verifier that contradicts itself refutes nothing', async () => {
  const script = ({ brief }: Seat) => {
    const asked = block(brief, 'FINDINGS');
    if (!asked) return raising();
    const verdict = { ...(JSON.parse(asked) as object), reason: 'I traced it.', quote: 'user = db.get(id)' };
    return JSON.stringify({ verdicts: ['refuted', 'confirmed'].map((result) => ({ ...verdict, result })) });
  };
  expect(await buggyBranch().review(script, { verify: true })).toMatchObject({
    findings: [{ verification: { result: 'confirmed' } }],
    set_aside: [],
  });
});

test('a report keeps a dismissal that this ledger knows nothing of, and loses one that was reopened', async () => {
  const branch = buggyBranch();
  const id = (await branch.review(raising)).findings[0]?.id;
  const report = await branch.dismiss(id).review(raising);
  expect(withDismissals(report, [])).toMatchObject({ verdict: 'approve', set_aside: [{ id }] });
  expect(withDismissals(report, branch.reopen(id).ledger.known)).toMatchObject({ findings: [{ id }], set_aside: [] });
});
