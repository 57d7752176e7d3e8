import { expect, test } from 'vitest';
import type { Outcome } from '../../schemas/report.ts';
import { advance, initialState } from '../../src/fix/state-machine.ts';
import { findWeakenedTests } from '../../src/fix/weakened-tests.ts';
import { FIXED, futile } from '../support/fix.ts';
import { FixInMemory, newRun } from '../support/fix-in-memory.ts';
import { AFTER, BEFORE, BUG, block, NIT } from '../support/fixtures.ts';
import { diffOf, replyText } from '../support/in-memory.ts';

const ruledFixed = (id: string) => ({ rulings: [{ id, result: 'fixed', reason: 'I looked.' }] });

test('a blocker that survives the rescue goes to a person, whose note gets another try', async () => {
  const fix = new FixInMemory((attempt, brief) => (brief.includes('Raise again') ? FIXED : futile(attempt)));
  expect(await fix.start()).toMatchObject({ gate: 'stubborn', rounds: 3, blockers: [{ claim: BUG.claim }] });
  expect(fix.calls.filter((who) => who !== 'reviewers')).toEqual(['worker', 'worker', 'rescuer']);
  expect(await fix.resume({ verdict: 'reject', note: 'Raise again' })).toMatchObject({ gate: 'rescued', blockers: [] });
  expect(await fix.resume({ verdict: 'reject' })).toMatchObject({ status: 'rejected', next: [] });
});

test.for([
  ['stalled', {}, () => ({})],
  ['swung_back', {}, (attempt: number) => (attempt === 1 ? futile(1) : { 'users.py': AFTER })],
  ['rounds', { max_rounds: 1 }, futile],
  ['tokens', { max_tokens: 200 }, futile],
  ['time', { max_minutes: 1e-9 }, futile],
  ['reverted', {}, () => ({ 'users.py': BEFORE })],
] as const)('it stops for a person: %s', async ([gate, rules, work]) => {
  const blockers = gate === 'reverted' ? [] : [{ claim: BUG.claim }];
  expect(await new FixInMemory(work).start({ rules })).toMatchObject({ status: 'waiting', gate, blockers });
});

test('a fix that breaks the tests is not done', async () => {
  const fix = new FixInMemory((attempt) => ({ ...FIXED, broken: attempt === 1 ? 'x' : null }));
  fix.failure = ({ broken }) => broken && `broken:${broken}`;
  expect(await fix.start()).toMatchObject({ status: 'done', rounds: 2 });
  expect(block(fix.briefs[1], 'FAILING TESTS')).toBe('broken:x');
});

test('a logged-out reviewer is never a pass, even if a person approves', async () => {
  const fix = new FixInMemory(() => FIXED);
  const loggedOut: Outcome = { status: 'unavailable', cause: 'not_logged_in', reason: 'Not signed in' };
  fix.config = { reviewers: ['codex', 'grok'] };
  fix.reviewer = ({ reviewer }) => (reviewer.name === 'grok' ? loggedOut : replyText());
  expect([await fix.start(), await fix.resume({ verdict: 'approve' })]).toMatchObject(
    Array(2).fill({ status: 'paused', question: expect.stringContaining('grok: Not signed in') }),
  );
});

test('a serious finding whose code cannot be found stops for a person', async () => {
  const fix = new FixInMemory(() => FIXED);
  fix.reviewer = () => replyText([{ ...BUG, severity: 'critical', file: 'nope.py', quote: 'eval(body)' }]);
  expect(await fix.start()).toMatchObject({ status: 'waiting', gate: 'not_found' });
});

test.for([
  ['package.json', '{"test": "jest"}\n', '{"test": "true"}\n'],
  ['test_a.py', 'def test_a():\n', 'def _off_a():\n'],
  ['test_a.py', 'def test_a():\n', 'def test_a():\n    return\n'],
] as const)('disabling tests in %s (%#) is flagged', ([path, before, after]) => {
  expect(findWeakenedTests(diffOf({ [path]: before }, { [path]: after }))).toEqual([expect.stringContaining(path)]);
});

test.for([
  ['changes nothing', 'write_tests', { tree: 'start' }],
  ['passes already', 'see_tests_fail', { passed: true }],
] as const)('a build stops if its new test %s', ([, step, result]) => {
  expect(advance({ ...initialState('build', 'start'), step }, result, newRun({}).rules).gate).toBe('tests_pass');
});

test.for([false, true])('a saved review is not paid for again, tracked: %s', async (track) => {
  const fix = new FixInMemory(() => FIXED);
  const [id] = await fix.reviewed([BUG], track);
  expect(await fix.start()).toMatchObject({ status: 'done', rounds: 1, fixed: [{ id }] });
  expect(fix.calls).toEqual(['worker', 'reviewers']);
});

test.for([false, true])('after an unrelated commit, silence loses no known finding, tracked: %s', async (track) => {
  const fix = new FixInMemory(() => ({}));
  const [id] = await fix.reviewed([BUG], track);
  fix.branch.commit({ 'notes.txt': 'more\n' });
  fix.reviewer = () => replyText();
  expect(await fix.start()).toMatchObject({ gate: 'stalled', blockers: [{ id }] });
  expect(fix.calls).toEqual(['reviewers', 'worker']);
});

test('an edit that no reviewer rules on says why it was not enough', async () => {
  const fix = new FixInMemory(() => FIXED);
  const [id] = await fix.reviewed([BUG]);
  fix.reviewer = () => replyText();
  expect((await fix.start()).notes).toEqual([
    `${id} stayed open after round 1, because no reviewer showed that it is fixed`,
  ]);
});

test('a dismissal holds, whether it was made while the run waits or before it', async () => {
  const fix = new FixInMemory((attempt) => ({ 'users.py': attempt === 1 ? AFTER : `${AFTER}# more\n` }));
  const [id = ''] = await fix.reviewed([BUG]);
  expect((await fix.start()).status).toBe('waiting');
  fix.branch.dismiss(id);
  expect(await fix.resume({ verdict: 'reject', note: 'again' })).toMatchObject({ status: 'done', blockers: [] });
  fix.branch.commit({ 'users.py': AFTER });
  expect(await fix.start()).toMatchObject({ status: 'done', rounds: 0 });
  expect(() => fix.start({ only: [id] })).toThrow(`findings reopen ${id}`);
});

test('a later, milder review of the same change does not take a known blocker from fix', async () => {
  const fix = new FixInMemory(() => FIXED);
  const [id] = await fix.reviewed([BUG], true);
  await fix.reviewed([{ ...BUG, severity: 'low' }]);
  expect(await fix.start()).toMatchObject({ rounds: 1, fixed: [{ id, severity: 'high' }] });
});

const UNDEFINED = { ...NIT, severity: 'critical', quote: 'user = db.get(key)', claim: 'key is undefined' };

test.for([
  [[], 'done', null],
  [[UNDEFINED], 'waiting', 'new_findings'],
] as const)(
  '--only fixes a low finding, leaves a known blocker, and asks about a new one: %#',
  async ([added, status, gate]) => {
    const fix = new FixInMemory(() => ({ 'users.py': AFTER.replace('get(id)', 'get(key)') }));
    const [high, low = ''] = await fix.reviewed([BUG, NIT]);
    fix.reviewer = () => replyText([BUG, ...added], ruledFixed(low));
    const run = await fix.start({ only: [low.slice(0, 5)] });
    expect(run).toMatchObject({ status, gate, rounds: 1, fixed: [{ id: low }], blockers: [] });
    expect(run.other_findings.map(({ id }) => id)).toContain(high);
    expect(block(fix.briefs[0], 'FINDINGS')).not.toContain(BUG.claim);
  },
);

test('--only asks about a known finding that has become serious', async () => {
  const fix = new FixInMemory(() => FIXED);
  const [chosen = ''] = await fix.reviewed([BUG, NIT]);
  fix.reviewer = () => replyText([{ ...NIT, severity: 'critical' }], ruledFixed(chosen));
  expect(await fix.start({ only: [chosen] })).toMatchObject({ gate: 'new_findings' });
});
