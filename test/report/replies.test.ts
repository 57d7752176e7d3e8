// What a whole review makes of a reply that it does not understand in full.
import { expect } from 'vitest';
import { exitCodeFor } from '../../src/cli/deliver.ts';
import { parseReport } from '../../src/report/read-report.ts';
import { AFTER, BUG, test } from '../support/fixtures.ts';
import { replyText, reviewAdded } from '../support/in-memory.ts';

const LOW = { ...BUG, severity: 'low' };
const CLEAN = replyText([], { conclusion: 'no_problems' });

/** Reviews with one reviewer, which gives these replies in turn and then repeats the last. */
function afterReplies(...replies: string[]) {
  let calls = 0;
  return reviewAdded({ 'users.py': AFTER }, {}, () => replies[Math.min(calls++, replies.length - 1)] ?? '');
}

test.for([
  `CRITICAL: an unknown id acts as the default account\n${replyText([LOW])}`,
  replyText([LOW, { severity: 'critical', file: 'users.py' }]),
  replyText([LOW], { conclusion: 'no_problems' }),
  replyText([LOW], { conclusion: 'could_not_review' }),
])('%j is no answer, but its finding is kept', async (text) => {
  expect(await afterReplies(text)).toMatchObject({
    verdict: 'inconclusive',
    complete: false,
    seats: [{ cause: 'bad_reply' }],
    findings: [{ severity: 'low' }],
  });
});

test('a finding under another key is read', async () => {
  const text = replyText([], { issues: [{ priority: 'P0', title: BUG.claim, file: 'users.py' }] });
  expect(await afterReplies(text)).toMatchObject({ verdict: 'request_changes', findings: [{ severity: 'critical' }] });
});

test('the shape that `codex review` prints is read', async () => {
  const location = { absolute_file_path: '/tmp/x/users.py', line_range: { start: 3, end: 3 } };
  const findings = [{ title: BUG.claim, body: BUG.evidence, priority: 1, code_location: location }];
  expect(await afterReplies(JSON.stringify({ findings, overall_correctness: 'patch is incorrect' }))).toMatchObject({
    complete: true,
    findings: [{ severity: 'high', file: 'users.py', line: 3, location: 'changed' }],
  });
});

test('a second reply that is understood is an answer', async () => {
  expect(await afterReplies('', CLEAN)).toMatchObject({ verdict: 'approve', complete: true });
});

test.for([
  ['An unknown id now acts as the default account.'],
  [`An unknown id now acts as the default account.\n${replyText()}`],
])('a clean second reply does not make up for prose in the first: %s', async ([prose = '']) => {
  expect(await afterReplies(prose, CLEAN)).toMatchObject({ verdict: 'inconclusive', complete: false });
  expect(await afterReplies(prose, replyText([BUG]))).toMatchObject({ verdict: 'request_changes', complete: true });
});

test('a second reply hides no finding of the first that only sounds alike', async () => {
  const at = (line: number, name: string) => ({
    ...BUG,
    line,
    quote: '',
    claim: `${name} is not validated before use`,
  });
  const report = await afterReplies(`See below.\n${replyText([at(1, 'userId')])}`, replyText([at(3, 'orderId')]));
  expect(report.findings.map(({ line }) => line)).toEqual([1, 3]);
});

test('one reviewer that was not understood rules out approval, whatever the others say', async () => {
  const report = await reviewAdded({ 'users.py': AFTER }, { reviewers: ['codex', 'grok'] }, ({ reviewer }) =>
    reviewer.name === 'grok' ? `An unknown id acts as the default.\n${replyText()}` : replyText(),
  );
  expect(report).toMatchObject({ verdict: 'inconclusive', gaps: [expect.stringContaining('grok')] });
});

test('a severity that cannot be read is a gap, and never lets --fail-on pass', async () => {
  const report = await reviewAdded({ 'users.py': AFTER }, { reviewers: ['codex', 'claude'] }, ({ reviewer }) =>
    replyText(reviewer.name === 'codex' ? [{ ...BUG, severity: 'spicy' }] : []),
  );
  expect(report.gaps).toContainEqual(expect.stringMatching(/severity of 1 finding could not be read/));
  expect(exitCodeFor(report, 'critical')).toBe(3);
});

test.for([
  '{"findings": [{"severity": "critical", "file": "users.py", "claim": "auth byp',
  replyText([{ severity: 'critical', file: 'users.py' }]),
])('a lesser finding in the second reply does not make up for %j', async (first) => {
  expect((await afterReplies(first, replyText([LOW]))).verdict).toBe('inconclusive');
  expect((await afterReplies(first, replyText([{ ...BUG, severity: 'critical' }]))).gaps).toEqual([]);
});

test('a second reply cannot take back problems that the first did not name', async () => {
  const replies = ['problems_found', 'no_problems'].map((conclusion) => replyText([], { conclusion }));
  expect((await afterReplies(...replies)).verdict).toBe('inconclusive');
});

test.for([
  [{ vendor: 'acme', conclusion: 'no_problems' }, 'approve'],
  [{ issues: [{ ...BUG, severity: 'critical' }] }, 'inconclusive'],
  [{ conclusion: 'could_not_review' }, 'inconclusive'],
  [{ error: 'quota' }, 'inconclusive'],
] as const)('a file of bare findings with %j gives %s', ([rest, verdict]) => {
  expect(parseReport(JSON.stringify({ reviewer: 'z', findings: [], ...rest }), 'z.json').verdict).toBe(verdict);
});

test.for([
  { file: 'user.py', quote: 'return (user or default);' },
  ...['.', 'checkout/', 'multiple files', '(repository)', '*.py'].map((file) => ({ file, quote: '' })),
])('a finding at %j blocks', async (place) => {
  expect((await afterReplies(replyText([{ ...BUG, ...place }]))).verdict).toBe('request_changes');
});
