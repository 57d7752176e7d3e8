import { expect, test } from 'vitest';
import { exitCodeFor } from '../../src/cli/deliver.ts';
import { parseReport } from '../../src/report/read-report.ts';
import { conclude } from '../../src/report/verdict.ts';
import { lines } from '../support/fixtures.ts';
import { replyText, reviewAdded, TIMED_OUT } from '../support/in-memory.ts';
import { AFTER, BUG } from '../support/planted-bug.ts';

const TREE = { 'users.py': AFTER };

test.for([
  ['critical', 'request_changes'],
  ['high', 'request_changes'],
  ['medium', 'discuss'],
  ['low', 'approve'],
])('a %s finding gives %s', async ([severity, verdict]) => {
  expect(await reviewAdded(TREE, {}, () => replyText([{ ...BUG, severity }]))).toMatchObject({
    verdict,
    complete: true,
  });
});

test('with no answer the review is inconclusive', async () => {
  expect(await reviewAdded(TREE, {}, () => TIMED_OUT)).toMatchObject({
    verdict: 'inconclusive',
    gaps: ['no reviewer answered, so nothing was reviewed'],
    coverage: [{ omission: 'unanswered' }],
  });
});

test('one failure among two reviewers is no gap, but the review is not complete', async () => {
  const report = await reviewAdded(TREE, { reviewers: ['codex', 'grok'] }, ({ reviewer }) =>
    reviewer.name === 'grok' ? TIMED_OUT : replyText(),
  );
  expect(report).toMatchObject({ verdict: 'approve', gaps: [], complete: false });
});

test('a blocker outranks a gap, and a missing specialist is a gap', async () => {
  const team = (findings: object[]) =>
    reviewAdded(TREE, { panel: 'team' }, ({ label }) => (label === 'skeptic' ? TIMED_OUT : replyText(findings)));
  const gaps = ['the skeptic (codex) did not answer'];
  expect(await team([])).toMatchObject({ verdict: 'inconclusive', gaps });
  expect(await team([BUG])).toMatchObject({ verdict: 'request_changes', gaps });
});

test('a report of an earlier release, whose coverage has no codes, concludes the same', async () => {
  const report = await reviewAdded({ 'a.py': lines(9000, String), 'b.py': 'x\n' }, { brief_kb: 9 }, () => replyText());
  const coverage = report.coverage.map((entry) => ({ ...entry, omission: undefined }));
  expect(report.gaps).toEqual([expect.stringMatching(/over the budget/)]);
  expect(conclude({ ...report, coverage }).gaps).toEqual(report.gaps);
});

test.for([
  ['a finding at the bar', replyText([BUG]), 'high', 1],
  ['a finding below it', replyText([BUG]), 'critical', 0],
  ['an invented finding', replyText([{ ...BUG, file: 'nowhere.py', quote: 'eval(request.body)' }]), 'high', 0],
  ['a gap', 'no', 'high', 3],
] as const)('--fail-on with %s', async ([, text, bar, exit]) => {
  expect(exitCodeFor(await reviewAdded(TREE, {}, () => text), bar)).toBe(exit);
});

test('an invented critical finding is only worth discussing', async () => {
  const invented = { ...BUG, severity: 'critical', file: 'nope.py', quote: 'eval(body)' };
  expect((await reviewAdded(TREE, {}, () => replyText([invented]))).verdict).toBe('discuss');
});

test('an interrupt is a gap, although another reviewer read everything', async () => {
  const report = await reviewAdded(TREE, { reviewers: ['codex', 'grok'] }, ({ reviewer }) =>
    reviewer.name === 'grok' ? { status: 'error', cause: 'interrupted', reason: 'stopped' } : replyText(),
  );
  expect(report).toMatchObject({ verdict: 'inconclusive', gaps: [expect.stringMatching(/interrupted/)] });

  // An earlier release stored such a report as approved.
  const stored = JSON.stringify({ ...report, verdict: 'approve', gaps: [] });
  expect(parseReport(stored, 'old.json')).toMatchObject({ verdict: 'inconclusive', gaps: report.gaps });
});

test('a changed file that the coverage does not list is a gap', async () => {
  const report = await reviewAdded(TREE, {}, () => replyText());
  expect(conclude({ ...report, files: [...report.files, 'other.py'] })).toMatchObject({
    verdict: 'inconclusive',
    gaps: [expect.stringMatching(/not reviewed.*other\.py$/)],
  });
});

test('with a blocker and a gap, --fail-on exits for the blocker, and without the flag nothing fails', async () => {
  const report = await reviewAdded(TREE, { panel: 'team' }, ({ label }) =>
    label === 'skeptic' ? TIMED_OUT : replyText([BUG]),
  );
  expect([exitCodeFor(report, 'high'), exitCodeFor(report, undefined)]).toEqual([1, 0]);
});

test('an uncited finding whose severity cannot be read is a gap', async () => {
  const report = await reviewAdded(TREE, {}, () => replyText([{ ...BUG, severity: 'spicy' }]));
  const set_aside = report.findings.map((finding) => ({ ...finding, why: 'uncited' as const, reason: 'no principle' }));
  expect(conclude({ ...report, findings: [], set_aside }).gaps).toContainEqual(
    expect.stringMatching(/severity of 1 finding/),
  );
});

test('an empty diff does not outrank a finding that blocks', async () => {
  const report = await reviewAdded(TREE, {}, () => replyText([BUG]));
  expect(conclude({ ...report, files: [], coverage: [] }).verdict).toBe('request_changes');
});
