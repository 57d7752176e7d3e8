import { expect, test } from 'vitest';
import type { Config } from '../../schemas/config.ts';
import { addReply, type LedgerReview, startReview } from '../../src/history/rounds.ts';
import type { Seat } from '../../src/reviewers/runner.ts';
import { rulingOnAll } from '../support/fix.ts';
import { block } from '../support/fixtures.ts';
import { replyText, TIMED_OUT } from '../support/in-memory.ts';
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
  branch.dismiss(id);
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
  branch.reopen(id);
  expect((await branch.review(ruling('fixed'))).findings).toMatchObject([{ id }]);
});

test('a dismissal that is made while the reviewers work counts in their report', async () => {
  const { branch, id } = await afterFirstRound();
  const dismissMeanwhile = () => (branch.dismiss(id), replyText([BUG]));
  expect(await branch.commit({ a: 'x\n' }).review(dismissMeanwhile)).toMatchObject({
    verdict: 'approve',
    set_aside: [{ id, why: 'dismissed' }],
  });
});

test('a reply that arrives after the next round has started is not kept', async () => {
  const { branch } = await afterFirstRound();
  const digestNow = () => branch.ledger.subjects[0]?.round?.digest;
  const first = digestNow();
  await branch.commit({ a: 'x\n' }).review(() => replyText());
  const keptFrom = (digest?: string) =>
    addReply(branch.ledger, { subject: branch.subject, change: { digest } } as LedgerReview, 'key', { texts: [] })
      .ledger.subjects[0]?.round?.answers;
  expect([keptFrom(first), keptFrom(digestNow())]).toEqual([{}, { key: { texts: [] } }]);
});

test('after the trunk is merged in, the whole change is sent again', async () => {
  const { ledger, subject } = (await afterFirstRound()).branch;
  const sentSince = (base: string) => {
    const change = { base, head: '2', digest: 'next', paths: undefined };
    const review = {
      subject,
      track: true,
      isCurrent: true,
      change,
      settings: ledger.subjects[0]?.reviewed?.scope ?? '',
    };
    return startReview(ledger, review).memory.earlier.reviewed?.commit;
  };
  expect([sentSince('0'), sentSince('a later commit of the trunk')]).toEqual(['1', undefined]);
});

const ruledFixed = (id: string, fields: object) => () =>
  replyText([], { rulings: [{ id, result: 'fixed', ...fields }] });

test.for([
  ['no reason', { 'users.py': 'pass\n' }, { reason: '' }],
  ['no change to its code', { 'README.md': 'x\n' }, { reason: 'It is fixed.' }],
  [
    'a quote of no edit',
    { 'users.py': `${AFTER}# more\n`.replaceAll('\n', '\r\n') },
    { reason: 'It is fixed.', quote: BUG.quote },
  ],
  ['only its own line as proof', { 'README.md': 'x\n' }, { reason: 'It is fixed.', quote: BUG.quote }],
] as const)('a ruling of fixed with %s is ignored', async ([, edit, fields]) => {
  const { branch, id } = await afterFirstRound();
  expect(await branch.commit(edit).review(ruledFixed(id, fields))).toMatchObject({
    verdict: 'request_changes',
    findings: [{ id }],
    warnings: [expect.stringContaining(id)],
  });
});

test('a fix in another file counts if the ruling quotes it', async () => {
  const { branch, id } = await afterFirstRound();
  branch.commit({ 'db.py': 'raise UserNotFound(id)\n' });
  expect(
    await branch.review(ruledFixed(id, { reason: 'The lookup raises.', quote: 'raise UserNotFound(id)' })),
  ).toMatchObject({
    verdict: 'approve',
    set_aside: [{ id, why: 'fixed' }],
  });
});

test('another finding on the same line does not replace an open one', async () => {
  const finding = (claim: string) => ({ ...BUG, claim, evidence: '', quote: 'return user or DEFAULT_USER' });
  const code = AFTER.replace('or default', 'or DEFAULT_USER');
  const branch = new TrackedBranch({ 'users.py': BEFORE }).commit({ 'users.py': code });
  await branch.review(() => replyText([finding('a missing user yields DEFAULT_USER')]));
  const second = await branch
    .commit({ a: 'x\n' })
    .review(ruling('still_open', [finding('DEFAULT_USER is not defined')]));
  expect(second.findings).toHaveLength(2);
  const id = second.findings.find(({ claim }) => claim.includes('not defined'))?.id ?? '';
  branch.commit({ 'users.py': `DEFAULT_USER = 0\n${code}` });
  expect(await branch.review(ruledFixed(id, { reason: 'It is defined.', quote: 'DEFAULT_USER = 0' }))).toMatchObject({
    verdict: 'request_changes',
    findings: [{ claim: 'a missing user yields DEFAULT_USER' }],
  });
});

test.for([
  ['failed', TWO],
  ['was not asked', {}],
] as const)('a reviewer that %s last round is sent the whole change', async ([, config]) => {
  const branch = new TrackedBranch({}).commit({ 'a.py': 'x\n' });
  await branch.review(({ reviewer }) => (reviewer.name === 'claude' ? TIMED_OUT : replyText()), config);
  const sent: Record<string, string[] | undefined> = {};
  const record = ({ reviewer, brief }: Seat) => {
    sent[reviewer.name] = block(brief, 'FILES')?.match(/^\S+/gm) ?? undefined;
    return replyText();
  };
  await branch.commit({ 'b.py': 'x\n' }).review(record, TWO);
  expect(sent).toEqual({ codex: ['b.py'], claude: ['a.py', 'b.py'] });
  await branch.commit({ 'c.py': 'x\n' }).review(record, TWO);
  expect(sent).toEqual({ codex: ['c.py'], claude: ['c.py'] });
});

test('an open finding that is then refuted no longer blocks', async () => {
  const { branch, id } = await afterFirstRound();
  const refute = ({ reviewer, brief }: Seat) => {
    const asked = block(brief, 'FINDINGS');
    if (!asked) return replyText(reviewer.name === 'codex' ? [BUG] : []);
    return JSON.stringify({
      verdicts: [{ ...JSON.parse(asked), result: 'refuted', reason: 'It raises.', quote: 'db.get(id)' }],
    });
  };
  expect(await branch.commit({ a: 'x\n' }).review(refute, { ...TWO, verify: true })).toMatchObject({
    verdict: 'approve',
    findings: [],
    set_aside: [{ id, why: 'refuted' }],
  });

  const roundAfter = (files: Record<string, string>) =>
    branch.commit(files).review(() => replyText(), { ...TWO, verify: true });
  expect((await roundAfter({ b: 'x\n' })).warnings).toEqual([]);
  expect((await roundAfter({ 'users.py': AFTER.replace('db.get', 'db.pop') })).warnings).toEqual([
    expect.stringContaining(`${id} was edited after it was refuted`),
  ]);
});

test('a review of only the new commits says that a dismissal has lapsed', async () => {
  const { branch, id } = await afterFirstRound();
  branch.dismiss(id).commit({ 'users.py': AFTER.replace('db.get', 'db.pop') });
  expect((await branch.review(() => replyText())).warnings).toEqual([
    expect.stringContaining(`${id} was edited after it was dismissed`),
  ]);
});

test('a finding reopens when its fix is undone', async () => {
  const { branch, id } = await afterFirstRound();
  expect((await branch.commit({ 'users.py': 'pass\n' }).review(ruling('fixed'))).findings).toEqual([]);
  expect((await branch.commit({ 'users.py': AFTER }).review(() => replyText())).findings).toMatchObject([{ id }]);
});

test.for([
  ['quotes', BUG, { reason: 'The lookup raises.', quote: 'raise UserNotFound(id)' }],
  ['names', BUG, { reason: 'db.py raises now.' }],
  ['shows for a finding without a place', { severity: 'high', claim: 'Nothing raises' }, { reason: 'It does now.' }],
] as const)('a finding reopens when the other file that its ruling %s goes back', async ([, finding, fields]) => {
  const branch = new TrackedBranch({ 'users.py': BEFORE }).commit({ 'users.py': AFTER });
  const id = (await branch.review(() => replyText([finding]))).findings[0]?.id ?? '';
  const after = async (files: Record<string, string | null>, script = () => replyText()) =>
    (await branch.commit(files).review(script)).findings;
  expect(await after({ 'db.py': 'raise UserNotFound(id)\n' }, ruledFixed(id, fields))).toEqual([]);
  expect(await after({ 'db.py': 'raise UserNotFound(id)\nmore()\n', 'notes.txt': 'x\n' })).toEqual([]);
  expect(await after({ 'db.py': null })).toMatchObject([{ id }]);
});
