import { expect, test } from 'vitest';
import type { Report } from '../../schemas/report.ts';
import { withDismissals } from '../../src/report/dismissed.ts';
import type { Seat } from '../../src/reviewers/runner.ts';
import { groupingOf } from '../support/fix.ts';
import { block, lines } from '../support/fixtures.ts';
import { type ConfigWithPaths, replyText, TIMED_OUT } from '../support/in-memory.ts';
import { TrackedBranch } from '../support/tracked-branch.ts';

const GUARD = '    if not name.isalnum():\n        raise ValueError(name)\n';
const SAFE = `def load(name):\n${GUARD}    log(name)\n    sql = "select " + name\n    count()\n    cur.execute(sql)\n`;
const UNSAFE = 'def search(sql):\n    cur.execute(sql)\n';
const FALSE = {
  severity: 'high',
  file: 'db.py',
  line: 7,
  claim: 'SQL injection through sql',
  evidence: 'It is not escaped.',
};
const REWORDED = { ...FALSE, claim: 'A caller can smuggle in a second statement', evidence: 'No parameter is bound.' };

async function afterDismissing(finding: object = FALSE, code = SAFE) {
  const branch = new TrackedBranch({}).commit({ 'db.py': code });
  const { findings } = await branch.review(() => replyText([finding]), { track: false });
  const id = findings[0]?.id ?? '';
  return { branch: branch.dismiss(id), id };
}

/** Checks too that `show` would print the same. The grouping call fails unless `script` answers it. */
async function reviewOf(
  branch: TrackedBranch,
  script: object[] | ((seat: Seat) => string),
  config: ConfigWithPaths,
): Promise<Report> {
  const report = await branch.review(Array.isArray(script) ? () => replyText(script) : script, config);
  expect(withDismissals(report, branch.ledger.known)).toEqual(report);
  return report;
}

const MODES = [{ track: false }, { track: true }];

const SAME_CODE: [string, Record<string, string | null>, object][] = [
  ['lines are added above it', { 'db.py': `import db\n\n${SAFE}` }, { line: 9 }],
  ['another function is added', { 'db.py': SAFE + UNSAFE }, {}],
  ['its file is renamed', { 'db.py': null, 'store.py': SAFE }, { file: 'store.py' }],
  ['it moves to another file', { 'db.py': UNSAFE, 'store.py': SAFE }, { file: 'store.py' }],
  ['it is reformatted', { 'db.py': SAFE.replace('(sql)', '(\n        sql,\n    )').replaceAll('"', "'") }, {}],
];

test.for(MODES.flatMap((mode) => SAME_CODE.map((one) => [...one, mode] as const)))(
  'a dismissal holds when %s: %#',
  async ([, edit, place, mode]) => {
    const { branch, id } = await afterDismissing();
    expect(await reviewOf(branch.commit(edit), [{ ...FALSE, ...place }], mode)).toMatchObject({
      verdict: 'approve',
      set_aside: [{ id, why: 'dismissed', ...place }],
    });
  },
);

const OTHER_CODE: [string, Record<string, string | null>, object, string?][] = [
  ['its guard is deleted', { 'db.py': SAFE.replace(GUARD, '') }, { line: 5 }, 'lapsed'],
  ['its line is in another function above it', { 'db.py': UNSAFE + SAFE }, { line: 2 }],
  ['its line is in another function in its place', { 'db.py': UNSAFE }, { line: 2 }, 'lapsed'],
  ['the function is copied to another file', { 'copy.py': SAFE }, { file: 'copy.py' }],
  ['it moves to two files', { 'db.py': 'pass\n', 'one.py': SAFE, 'two.py': SAFE }, { file: 'one.py' }],
  ['the function is there twice', { 'db.py': SAFE + SAFE }, {}, 'lapsed'],
  [
    'it is edited, and the old code is copied',
    { 'db.py': SAFE.replace(GUARD, ''), 'old.py': SAFE },
    { line: 5 },
    'lapsed',
  ],
  ['the claim is about another line of it', { a: '\n' }, { line: 4 }, 'resembles'],
  ['it is rated higher', { a: '\n' }, { severity: 'critical' }, 'rated_higher'],
  ['the words differ a little', { a: '\n' }, { claim: `${FALSE.claim} and name` }, 'resembles'],
];

test.for(MODES.flatMap((mode) => OTHER_CODE.map((one) => [one[0], one, mode] as const)))(
  'a finding counts when %s, until it is dismissed itself: %#',
  async ([, [, edit, fields, why], mode]) => {
    const { branch, id } = await afterDismissing();
    const raised = [{ ...FALSE, ...fields }];
    const { verdict, findings } = await reviewOf(branch.commit(edit), raised, mode);
    expect([verdict, findings]).toMatchObject(['request_changes', [fields]]);
    expect(findings[0]?.dismissal).toEqual(why && { id, why, note: expect.stringContaining(id) });
    expect((await reviewOf(branch.dismiss(findings[0]?.id), raised, mode)).verdict).toBe('approve');
  },
);

test('a dismissal does not follow lines outside a function to another file', async () => {
  const script = 'cur.execute(sql)\n';
  const { branch } = await afterDismissing({ ...FALSE, line: 1 }, script);
  branch.commit({ 'db.py': 'pass\n', 'web.py': script });
  expect((await reviewOf(branch, [{ ...FALSE, file: 'web.py', line: 1 }], {})).verdict).toBe('request_changes');
});

test('a dismissal that has lapsed holds again where the code is as it was', async () => {
  const { branch, id } = await afterDismissing();
  await branch.commit({ 'db.py': SAFE.replace(GUARD, '') }).review(() => replyText([{ ...FALSE, line: 5 }]));
  branch.subject = 'another branch';
  expect((await reviewOf(branch.commit({ 'db.py': SAFE }), [FALSE], {})).set_aside).toMatchObject([{ id }]);
});

test.for(MODES)('a true finding that is merged with a dismissed one stands: %j', async (mode) => {
  const { branch, id } = await afterDismissing();
  const real = { ...FALSE, line: 9, claim: 'SQL injection through sql in search' };
  // This model groups whatever it is shown.
  const script = (seat: Seat) =>
    groupingOf(seat, [FALSE.claim, real.claim])?.text ?? replyText([seat.reviewer.name === 'codex' ? FALSE : real]);
  const report = await reviewOf(branch.commit({ 'db.py': SAFE + UNSAFE }), script, {
    ...mode,
    reviewers: ['codex', 'grok'],
  });
  expect(report).toMatchObject({
    findings: [{ line: 9, reviewers: ['grok'] }],
    set_aside: [{ id, reviewers: ['codex'] }],
  });
});

test.for([
  ['no line', { line: null }],
  ['no file', { file: '', line: null }],
])('a dismissal with %s ends when the file is rewritten', async ([, place]) => {
  const finding = { ...FALSE, ...(place as object) };
  const { branch } = await afterDismissing(finding);
  expect((await reviewOf(branch, [finding], {})).verdict).toBe('approve');
  expect((await reviewOf(branch.commit({ 'db.py': UNSAFE }), [finding], {})).verdict).toBe('request_changes');
});

test('a dismissal about a deleted line holds until its function is edited', async () => {
  const unguarded = SAFE.replace(GUARD, '');
  const branch = new TrackedBranch({ 'db.py': SAFE }).commit({ 'db.py': unguarded });
  const raised = [{ ...FALSE, line: 3, quote: 'raise ValueError(name)' }];
  const { findings } = await reviewOf(branch, raised, {});
  expect(findings).toMatchObject([{ side: 'old' }]);
  branch.dismiss(findings[0]?.id).commit({ 'db.py': unguarded + UNSAFE });
  expect((await reviewOf(branch, raised, {})).verdict).toBe('approve');
  expect((await reviewOf(branch.commit({ 'db.py': unguarded.replace('log', 'run') }), raised, {})).verdict).toBe(
    'request_changes',
  );
});

test.for(MODES)('a rewording is settled once, by a model that is not told of the dismissal: %j', async (mode) => {
  const { branch, id } = await afterDismissing();
  const briefs: string[] = [];
  const script = (seat: Seat) => {
    briefs.push(seat.brief);
    return groupingOf(seat, [FALSE.claim, REWORDED.claim])?.text ?? replyText([REWORDED]);
  };
  expect(await reviewOf(branch, script, mode)).toMatchObject({
    findings: [],
    set_aside: [{ id, claim: REWORDED.claim }],
  });
  expect(await reviewOf(branch.commit({ a: '\n' }), script, mode)).toMatchObject({ findings: [], set_aside: [{ id }] });
  expect(briefs.map((brief) => block(brief, 'FINDINGS TO GROUP')?.split('\n').length)).toEqual([
    undefined,
    2,
    undefined,
  ]);
  expect(briefs.join()).not.toMatch(/private reason|dismiss/i);
});

test('if grouping is off or fails, a rewording counts with a note, and is asked about next time', async () => {
  const { branch, id } = await afterDismissing();
  const noted = { verdict: 'request_changes', findings: [{ dismissal: { id, why: 'resembles' } }] };
  expect(await reviewOf(branch, [REWORDED], { group: false })).toMatchObject(noted);
  expect(await branch.review((seat) => (seat.label === 'grouping' ? TIMED_OUT : replyText([REWORDED])))).toMatchObject(
    noted,
  );
  const agrees = (seat: Seat) => groupingOf(seat, [FALSE.claim, REWORDED.claim])?.text ?? replyText([REWORDED]);
  expect(await reviewOf(branch, agrees, {})).toMatchObject({ findings: [], set_aside: [{ id }] });
  expect(branch.ledger.known.map(({ status }) => status)).toEqual(['dismissed']);
});

test('a finding that stood beside the dismissed one, or that a model told apart, is not asked about again', async () => {
  const branch = new TrackedBranch({}).commit({ 'db.py': SAFE });
  const { findings } = await reviewOf(branch, [FALSE, REWORDED], {});
  branch.dismiss(findings.find(({ claim }) => claim === FALSE.claim)?.id);
  const third = { ...FALSE, claim: 'The cursor is never closed' };
  const says = (claims: string[]) => (seat: Seat) => groupingOf(seat, claims)?.text ?? replyText([REWORDED, third]);
  for (const claims of [
    [FALSE.claim, REWORDED.claim],
    [FALSE.claim, third.claim],
  ]) {
    const report = await reviewOf(branch, says(claims), {});
    expect(report.findings.map(({ dismissal }) => dismissal)).toEqual([undefined, undefined]);
  }
});

test('a dismissed finding is not verified', async () => {
  const { branch } = await afterDismissing();
  const labels: string[] = [];
  await branch.review((seat) => (labels.push(seat.label), replyText([FALSE])), { verify: true });
  expect(labels).toEqual(['']);
});

test('each dismissal adds about 2 kB, however many there are on one line', async () => {
  const branch = new TrackedBranch({}).commit({ 'db.py': SAFE });
  const raised = lines(200, (n) => `Problem ${n} of this line`)
    .trim()
    .split('\n')
    .map((claim) => ({ ...FALSE, claim }));
  for (const { id } of (await branch.review(() => replyText(raised), { track: false })).findings) branch.dismiss(id);
  expect((await reviewOf(branch, raised, { track: false })).set_aside).toHaveLength(200);
  expect(JSON.stringify(branch.ledger).length).toBeLessThan(200 * 2000);
});

test.for(MODES)('when dismissed code is deleted, the open finding on its copy stays: %j', async (mode) => {
  const branch = new TrackedBranch({}).commit({ 'copy.py': SAFE, 'db.py': SAFE });
  const onCopy = { ...FALSE, file: 'copy.py' };
  const [open, dismissed] = (await reviewOf(branch, [onCopy, FALSE], mode)).findings;
  branch.dismiss(dismissed?.id).commit({ 'db.py': null });
  expect((await reviewOf(branch, [onCopy], mode)).findings).toMatchObject([{ id: open?.id }]);
});

test.for(MODES)('when an edit of its line is undone, a finding is no longer open: %j', async (mode) => {
  const { branch } = await afterDismissing();
  await reviewOf(branch.commit({ 'db.py': SAFE.replace('(sql)', '(sql + ";")') }), [FALSE], mode);
  await reviewOf(branch.commit({ 'db.py': SAFE }), [FALSE], mode);
  expect(branch.ledger.known.map(({ status }) => status)).toEqual(['dismissed']);
});

test('a model that groups a dismissed finding with rewordings dismisses only the one on its code', async () => {
  const { branch, id } = await afterDismissing();
  // These two are worded alike and close together, so they are merged before the model sees them.
  const elsewhere = { ...REWORDED, line: 9 };
  const script = (seat: Seat) =>
    groupingOf(seat, [FALSE.claim, REWORDED.claim])?.text ??
    replyText([seat.reviewer.name === 'codex' ? REWORDED : elsewhere]);
  expect(
    await reviewOf(branch.commit({ 'db.py': SAFE + UNSAFE }), script, { reviewers: ['codex', 'grok'] }),
  ).toMatchObject({
    findings: [{ line: 9 }],
    set_aside: [{ id, line: 7 }],
  });
});

test('a report from before a dismissal keeps the accounts that the user did not dismiss', async () => {
  const { branch } = await afterDismissing();
  const real = { ...FALSE, line: 9, claim: 'SQL injection through sql in search' };
  const script = (seat: Seat) =>
    groupingOf(seat, [FALSE.claim, real.claim])?.text ?? replyText([seat.reviewer.name === 'codex' ? FALSE : real]);
  const report = await new TrackedBranch({})
    .commit({ 'db.py': SAFE + UNSAFE })
    .review(script, { reviewers: ['codex', 'grok'] });
  expect(report.findings).toMatchObject([{ reviewers: ['codex', 'grok'] }]);
  const { verdict, findings } = withDismissals(report, branch.ledger.known);
  expect([verdict, findings.flatMap(({ reports }) => reports.map(({ claim }) => claim))]).toEqual([
    'request_changes',
    expect.arrayContaining([real.claim]),
  ]);
});
