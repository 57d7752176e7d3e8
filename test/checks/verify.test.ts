import { expect } from 'vitest';
import { type Call, never, reply, type StandInAction } from '../support/box.ts';
import { BUG, block, lines, test } from '../support/fixtures.ts';
import { replyText, reviewAdded, TIMED_OUT } from '../support/in-memory.ts';
import { AFTER } from '../support/planted-bug.ts';

const NIT = { ...BUG, severity: 'low', line: 1, quote: 'def find_user', claim: 'The parameter id shadows a builtin' };

const VERIFIED = { reviewers: ['codex', 'claude'], verify: true };

const idsIn = (brief: string) =>
  block(brief, 'FINDINGS')
    ?.split('\n')
    .map((line) => (JSON.parse(line) as { id: string }).id);

const script =
  (verifier: (ids: string[]) => StandInAction | Promise<StandInAction>) =>
  ({ cli, brief }: Call) => {
    const ids = idsIn(brief);
    return ids ? verifier(ids) : reply(cli === 'codex' ? [BUG, NIT] : []);
  };
const rule = (result: string) =>
  script((ids) =>
    reply([{ ...BUG, claim: 'Smuggled in' }], {
      verdicts: ids.map((id) => ({ id, result, reason: 'Traced it.', quote: 'db.get(id)' })),
    }),
  );

test('another vendor refutes a finding, and adds none', async ({ buggy }) => {
  const report = await buggy.reviewers(['codex', 'claude'], rule('refuted')).run('--verify');
  expect(report).toMatchObject({ verdict: 'approve', findings: [{ claim: NIT.claim }] });
  expect(report.set_aside).toMatchObject([
    { claim: BUG.claim, why: 'refuted', reason: 'Traced it.', verification: { by: 'claude', independent: true } },
  ]);
  expect(buggy.calls.flatMap(({ brief }) => idsIn(brief) ?? [])).toEqual([report.set_aside[0]?.id]);
});

test('with one vendor, a fresh seat verifies and is marked so', async () => {
  const { findings } = await afterVerdict(['codex'], ['codex'], { result: 'confirmed', reason: 'Traced it.' });
  expect(findings[0]?.verification).toEqual({
    result: 'confirmed',
    by: 'codex',
    reason: 'Traced it.',
    independent: false,
  });
});

test('a verifier that fails leaves the findings as they were', async () => {
  const report = await reviewAdded({ 'users.py': AFTER }, VERIFIED, ({ reviewer, brief }) =>
    idsIn(brief) ? TIMED_OUT : replyText(reviewer.name === 'codex' ? [BUG] : []),
  );
  expect(report).toMatchObject({
    verdict: 'request_changes',
    complete: true,
    warnings: [expect.stringMatching(/claude did not verify 1 finding/)],
  });
  expect(report.findings[0]).not.toHaveProperty('verification');
});

test('time is kept for verification when a reviewer hangs', async ({ buggy }) => {
  buggy.reviewers(['codex', 'claude'], (call) => (call.cli === 'claude' ? never() : rule('confirmed')(call)));
  expect((await buggy.run('--verify', '--timeout-minutes', '0.1')).findings[0]?.verification?.by).toBe('codex');
});

test("a verifier sees every member's claim, and the diff around the finding", async ({ box }) => {
  box.branch(
    { 'a.py': `${lines(6000, (n) => `old_call(${n})`)}check_auth(user)\n` },
    { 'a.py': lines(6000, (n) => `new_call(${n})`) },
  );
  const found = (cli: string) =>
    reply([
      { ...BUG, file: 'a.py', line: 6001, quote: 'check_auth(user)', claim: `The auth check is gone, says ${cli}` },
    ]);
  await box
    .reviewers(['codex', 'claude'], (call) => (idsIn(call.brief) ? rule('uncertain')(call) : found(call.cli)))
    .run('--verify');
  expect(box.calls.at(-1)?.brief).toMatch(/says claude.*says codex[^]*\n-check_auth\(user\)/);
});

/** The report after each of `raisedBy` raised a critical finding, and its verifier said `verdict` about it. */
const afterVerdict = (reviewers: string[], raisedBy: string[], verdict: object) =>
  reviewAdded({ 'users.py': AFTER }, { reviewers, verify: true }, ({ reviewer, brief }) => {
    const verdicts = idsIn(brief)?.map((id) => ({ id, result: 'refuted', ...verdict }));
    return verdicts
      ? JSON.stringify({ verdicts })
      : replyText(raisedBy.includes(reviewer.name) ? [{ ...BUG, severity: 'critical' }] : []);
  });

const FOUNDED = { reason: 'It raises.', quote: 'user = db.get(id)' };

test.for([
  { ...FOUNDED, reason: '' },
  { ...FOUNDED, reason: ' - ' },
  { ...FOUNDED, quote: undefined },
  { ...FOUNDED, quote: 'assert user is not None' },
  { ...FOUNDED, quote: 'user' },
])('the refutation %j removes nothing', async (verdict) => {
  expect(await afterVerdict(['codex', 'claude'], ['codex'], verdict)).toMatchObject({
    verdict: 'request_changes',
    findings: [{ verification: { result: 'uncertain' } }],
    set_aside: [],
  });
});

test('a vendor can only dispute what another vendor also raised, and a third can remove it', async () => {
  const two = ['codex', 'claude'];
  expect(await afterVerdict(two, two, FOUNDED)).toMatchObject({
    verdict: 'request_changes',
    findings: [{ verification: { result: 'disputed', independent: false } }],
  });
  expect(await afterVerdict([...two, 'grok'], two, FOUNDED)).toMatchObject({
    verdict: 'approve',
    set_aside: [{ why: 'refuted', reason: FOUNDED.reason, verification: { by: 'grok', quote: FOUNDED.quote } }],
  });
});
