import type { Log } from 'sarif';
import { expect, test } from 'vitest';
import { toCodeQuality } from '../../src/report/formats/codequality.ts';
import { toSarif } from '../../src/report/formats/sarif.ts';
import { AFTER, BUG } from '../support/fixtures.ts';
import { type Answer, replyText, reviewAdded, TIMED_OUT } from '../support/in-memory.ts';

const reportOf = (answer: Answer, code = AFTER) => reviewAdded({ 'users.py': code }, {}, () => answer);
const runOf = (text: string) => (JSON.parse(text) as Log).runs[0];

test('SARIF calls a run unsuccessful only if nobody answered', async () => {
  const withGap = { ...(await reportOf(replyText())), complete: false, gaps: ['1 file not reviewed'] };
  expect(runOf(toSarif(withGap))?.invocations).toMatchObject([
    { executionSuccessful: true, toolExecutionNotifications: [{ level: 'error' }] },
  ]);
  expect(runOf(toSarif(await reportOf(TIMED_OUT)))?.invocations).toMatchObject([{ executionSuccessful: false }]);
});

test('a fingerprint survives new wording and a moved line, and two findings on one line have two', async () => {
  const other = { ...BUG, severity: 'low', claim: 'A falsy record is swapped for the fallback', evidence: '' };
  const before = await reportOf(replyText([BUG, other]));
  const after = await reportOf(replyText([{ ...BUG, line: 5, claim: 'It swallows the error' }, other]), `\n\n${AFTER}`);
  const [first, second] = [before, after].map((report) => [
    ...(runOf(toSarif(report))?.results ?? []).map((result) => result.partialFingerprints?.primaryLocationLineHash),
    ...(JSON.parse(toCodeQuality(report)) as { fingerprint: string }[]).map(({ fingerprint }) => fingerprint),
  ]);
  expect([new Set(first).size, second]).toEqual([4, first]);
});

test('Code Quality gives every finding a place, keeps text on one line, and lists an incomplete review', async () => {
  const outside = { severity: 'critical', file: '../outside', claim: 'Bad\n::error::\u001B[2J ##[error]' };
  const text = toCodeQuality(await reportOf(replyText([BUG, outside])));
  const common = { check_name: 'adversarial-review/finding', fingerprint: expect.any(String) };
  expect(JSON.parse(text)).toEqual(
    expect.arrayContaining([
      {
        ...common,
        description: expect.stringContaining(BUG.claim),
        severity: 'critical',
        location: { path: 'users.py', lines: { begin: 3 } },
      },
      {
        ...common,
        description: expect.stringMatching(/^Bad \P{Cc}+$/u),
        severity: 'info',
        location: { path: 'users.py', lines: { begin: 1 } },
      },
    ]),
  );
  expect(text).not.toContain('##[');
  expect(JSON.parse(toCodeQuality(await reportOf(replyText())))).toEqual([]);
  expect(JSON.parse(toCodeQuality(await reportOf(TIMED_OUT)))).toMatchObject([
    { check_name: 'adversarial-review/incomplete', description: expect.stringContaining('no reviewer answered') },
  ]);
});
