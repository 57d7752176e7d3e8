import { expect, test } from 'vitest';
import { listKnown } from '../../src/known/ledger.ts';
import { resolveIds } from '../../src/report/choose-findings.ts';
import { combineReports } from '../../src/report/combine.ts';
import type { Seat } from '../../src/reviewers/runner.ts';
import { groupingOf, rulingOnAll } from '../support/fix.ts';
import { block } from '../support/fixtures.ts';
import { replyText } from '../support/in-memory.ts';
import { TrackedBranch } from '../support/tracked-branch.ts';

const TREE = { 'a.py': 'def a(x):\n    check_first(x)\n    run(x)\n', 'b.py': 'def b(x):\n    run(x)\n' };
const IN_A = { severity: 'high', file: 'a.py', line: 3, claim: 'Unchecked input is run', evidence: 'In a.' };
const IN_B = { severity: 'high', file: 'b.py', line: 2, claim: 'A shell sees raw text', evidence: 'In b.' };
const TWO = { reviewers: ['codex', 'grok'] };

const raising =
  (groups: boolean, inB = IN_B) =>
  (seat: Seat) =>
    (groups && groupingOf(seat, [IN_A.claim, inB.claim])?.text) ||
    replyText([seat.reviewer.name === 'codex' ? IN_A : inB]);

const listed = ({ ledger }: TrackedBranch) =>
  listKnown(ledger.known, ledger, undefined).map(({ finding, status }) => [finding.id, status]);

test.for([true, false])('a finding keeps one id whether or not grouping works, tracked: %s', async (track) => {
  const branch = new TrackedBranch({}).commit(TREE);
  const [first = '', second = ''] = (await branch.review(raising(false), { ...TWO, track })).findings.map(
    ({ id }) => id,
  );
  for (const groups of [true, false]) {
    const report = await branch.commit({ notes: `${groups}\n` }).review(raising(groups), { ...TWO, track });
    expect(report.findings).toMatchObject([{ id: first, aliases: [second], reviewers: ['codex', 'grok'] }]);
    expect(resolveIds(report, [second.slice(0, 6)])).toEqual([report.findings[0]?.id]);
    expect(listed(branch)).toEqual([[first, 'open']]);
  }
  expect((await branch.dismiss(second).review(raising(false), { ...TWO, track })).findings).toEqual([]);
});

test('a merge keeps the ids of the reports that it is given', async () => {
  const branch = new TrackedBranch({}).commit(TREE);
  const alone = (reviewer: string, claim: string) =>
    branch.review(() => replyText([{ ...IN_A, claim }]), { reviewers: [reviewer], track: false, group: false });
  const reports = [await alone('codex', IN_A.claim), await alone('grok', `${IN_A.claim} here`)];
  const [{ id, aliases = [] } = { id: '' }] = combineReports(reports.map((report) => ({ file: '', report }))).findings;
  expect([id, ...aliases]).toEqual(reports.map(({ findings }) => findings[0]?.id));
});

/** Refutes whatever names a.py, as a verifier that looks no further would. */
const refutingA = (script: (seat: Seat) => string) => (seat: Seat) => {
  const asked = block(seat.brief, 'FINDINGS')
    ?.split('\n')
    .map((line) => JSON.parse(line) as typeof IN_A);
  if (!asked) return script(seat);
  const verdictOn = ({ file }: typeof IN_A) => (file === 'a.py' ? 'refuted' : 'confirmed');
  return JSON.stringify({
    verdicts: asked.map((one) => ({
      ...one,
      result: verdictOn(one),
      reason: 'It is checked.',
      quote: 'check_first(x)',
    })),
  });
};

const VERIFIED = { reviewers: ['codex', 'grok', 'claude'], verify: true };

test.for([IN_B, { ...IN_B, claim: IN_A.claim }])('refuting one place of a group leaves the other: %#', async (inB) => {
  const branch = new TrackedBranch({}).commit(TREE);
  const script = refutingA((seat) => (seat.reviewer.name === 'claude' ? replyText() : raising(true, inB)(seat)));
  const { findings, set_aside } = await branch.review(script, VERIFIED);
  expect([findings, set_aside]).toMatchObject([
    [{ file: 'b.py', verification: { result: 'confirmed' } }],
    [{ file: 'a.py', why: 'refuted' }],
  ]);
  expect(listed(branch)).toEqual([
    [findings[0]?.id, 'open'],
    [set_aside[0]?.id, 'refuted'],
  ]);
});

test('a plain review that refutes one account leaves open those that it did not list', async () => {
  const branch = new TrackedBranch({}).commit(TREE);
  await branch.review(raising(true), TWO);
  await branch.review(
    refutingA(({ reviewer }) => replyText(reviewer.name === 'codex' ? [IN_A] : [])),
    { ...VERIFIED, track: false },
  );
  expect((await branch.review(() => replyText(), TWO)).findings).toMatchObject([{ file: 'b.py', carried: true }]);
});

test('an edit of one place of a group does not let a ruling close the other', async () => {
  const branch = new TrackedBranch({}).commit(TREE);
  await branch.review(raising(true), TWO);
  const allFixed = (seat: Seat) => rulingOnAll(seat, 'fixed').text ?? '';
  expect((await branch.commit({ 'a.py': 'pass\n' }).review(allFixed, TWO)).findings).toHaveLength(1);
  expect((await branch.commit({ 'b.py': 'pass\n' }).review(allFixed, TWO)).findings).toEqual([]);
});

test("another branch's fix counts where its code is, unless the finding is raised there again", async () => {
  const branch = new TrackedBranch({}).commit(TREE);
  const raise = () => replyText([IN_B]);
  await branch.review(raise);
  branch.subject = 'the fix';
  await branch.review(raise);
  const fixed = { 'b.py': 'def b(x):\n    run(x)\n    undo(x)\n' };
  await branch.commit(fixed).review((seat) => rulingOnAll(seat, 'fixed').text ?? '');
  branch.subject = 'a branch';
  const silent = () => branch.review(() => replyText());
  branch.commit(TREE);
  expect((await silent()).findings).toHaveLength(1);
  branch.commit(fixed);
  expect((await silent()).set_aside).toMatchObject([{ why: 'fixed' }]);
  await branch.review(raise);
  branch.commit({ notes: '\n' });
  expect((await silent()).findings).toHaveLength(1);
});

test('a finding whose function is gone is not moved to one of several others that have its line', async () => {
  const branch = new TrackedBranch({}).commit(TREE);
  await branch.review(() => replyText([IN_A]));
  branch.commit({ 'a.py': 'def c(x):\n    run(x)\ndef d(x):\n    run(x)\n' });
  expect((await branch.review(() => replyText())).findings).toMatchObject([{ line: IN_A.line, in_diff: false }]);
});
