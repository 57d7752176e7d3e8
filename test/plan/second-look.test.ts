// `--deep`: what the second look is sent, and what comes of its answer or its failure.
import { expect } from 'vitest';
import { sizeInBrief } from '../../src/plan/diff-text.ts';
import { combineReports } from '../../src/report/combine.ts';
import type { Seat } from '../../src/reviewers/runner.ts';
import { schedule } from '../../src/reviewers/schedule.ts';
import { reply } from '../support/box.ts';
import { AFTER, BUG, block, lines, test } from '../support/fixtures.ts';
import { type Answer, replyText, reviewAdded, TIMED_OUT } from '../support/in-memory.ts';
import { PullRequestInMemory } from '../support/pull-request.ts';
import { TrackedBranch } from '../support/tracked-branch.ts';

const MISSED = { severity: 'high', file: 'users.py', line: 1, claim: 'The argument hides a builtin', evidence: '' };
const isSecond = ({ brief }: Pick<Seat, 'brief'>) => block(brief, 'FOUND SO FAR') !== undefined;

async function deepReview(config: object, script: (seat: Seat) => Answer, code = AFTER) {
  const seats: Seat[] = [];
  const report = await reviewAdded(
    { 'users.py': code },
    { deep: true, group: false, ...config },
    (seat) => (seats.push(seat), script(seat)),
  );
  return { report, first: seats.filter((seat) => !isSecond(seat)), second: seats.filter(isSecond) };
}

test("each reviewer gets its first brief again, then everyone's findings, and the report says which look found what", async () => {
  const { report, first, second } = await deepReview({ reviewers: ['codex', 'grok'] }, (seat) =>
    replyText(seat.reviewer.name === 'codex' ? (isSecond(seat) ? [] : [BUG]) : isSecond(seat) ? [MISSED] : []),
  );
  expect(second.map(({ brief, schema }, index) => [brief.startsWith(first[index]?.brief ?? '?'), schema])).toEqual(
    first.map(({ schema }) => [true, schema]),
  );
  expect(block(second[1]?.brief, 'FOUND SO FAR')).toContain(BUG.claim);
  expect(report.findings.map(({ reports }) => reports.map(({ role }) => role))).toEqual([
    ['second look'],
    ['reviewer'],
  ]);
  expect(report).toMatchObject({
    seats: { length: 2 },
    second_looks: [{ findings: 0 }, { findings: 1 }],
    warnings: [],
  });
  expect(combineReports([{ file: 'a.json', report }]).second_looks).toEqual(report.second_looks);
});

test.for([TIMED_OUT, 'It looks fine.'])('if it fails (%#), the first round stands, with a warning', async (failure) => {
  expect((await deepReview({}, (seat) => (isSecond(seat) ? failure : replyText()))).report).toMatchObject({
    verdict: 'approve',
    complete: true,
    reviewers: [{ status: 'ok' }],
    warnings: [expect.stringContaining('second look failed')],
  });
});

test('a finding that it began, and that could not be read, is a gap', async () => {
  const cutOff = '{"findings":[{"severity":"critical","file":"a.js","line":1,"cla';
  expect((await deepReview({}, (seat) => (isSecond(seat) ? cutOff : replyText()))).report.verdict).toBe('inconclusive');
});

test('a reviewer that failed is not asked again, and one with several roles is asked once', async () => {
  const { second } = await deepReview({ reviewers: ['codex', 'grok'], panel: 'team' }, ({ reviewer }) =>
    reviewer.name === 'grok' ? TIMED_OUT : replyText(),
  );
  expect(second.map(({ reviewer }) => reviewer.name)).toEqual(['codex']);
});

test('each part has a second look, which stays within the size of a brief however much was found', async () => {
  const many = Array.from({ length: 40 }, (_, index) => ({
    ...BUG,
    line: index + 1,
    claim: `Fault ${index}`,
    evidence: 'x'.repeat(900),
  }));
  const { first, second } = await deepReview(
    { brief_kb: 30 },
    () => replyText(many),
    lines(2000, (n) => `value_${n} = ${n}`),
  );
  expect([first.length > 1, second.length]).toEqual([true, first.length]);
  expect(Math.max(...second.map(({ brief }) => sizeInBrief(brief)))).toBeLessThan(30_000);
});

test('it has as long as the first round had, and takes no time from a check', () => {
  const { review, secondLook, verify } = schedule({ deep: true, verify: true });
  expect([review(90, 0), secondLook(90), verify(90, 120)].map(Math.round)).toEqual([60, 60, 30]);
});

test('commits that had no second look are sent again, on a branch and on a pull request', async () => {
  const failing = (seat: Seat) => (isSecond(seat) ? TIMED_OUT : replyText());
  for (const deep of [false, true]) {
    const branch = new TrackedBranch({}).commit({ 'a.py': 'x\n' });
    await branch.review(failing, { deep });
    expect((await branch.commit({ 'b.py': 'x\n' }).review(failing, { deep: true })).files).toEqual(['a.py', 'b.py']);
    const pull = new PullRequestInMemory({}).push({ 'a.py': 'x\n' });
    await pull.check(failing, { config: { deep } });
    expect((await pull.review(failing, { config: { deep: true } })).second_looks).toHaveLength(1);
  }
});

test('the dry run, --max-calls, progress, the cost and tracking all count it', async ({ buggy }) => {
  buggy.reviewers(['codex'], (call) => reply([isSecond(call) ? MISSED : BUG]));
  expect(JSON.parse((await buggy.cli(['run', '--deep', '--dry-run'])).stdout)).toMatchObject({
    calls: 2,
    seats: [{}, { role: 'second look' }],
  });
  expect(await buggy.refusal(['run', '--deep', '--max-calls', '1'])).toMatch(/2 calls/);
  const { stdout, stderr } = await buggy.cli(['run', '--deep', '--track', '--format', 'text']);
  expect([stdout, stderr]).toEqual([
    expect.stringMatching(/codex on a second look/),
    expect.stringContaining('codex (second look): answered'),
  ]);
  expect(stdout).toContain('2 calls');
  expect([(await buggy.run('--deep', '--track', '--max-calls', '1')).findings.length, buggy.calls.length]).toEqual([
    2, 2,
  ]);
});
