import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { DryRun } from '../../src/dry-run.ts';
import { type Call, reply, type TestBox } from '../support/box.ts';
import { groupingOf, rulingOnAll } from '../support/fix.ts';
import { AFTER, BEFORE, BUG, block, lines, test } from '../support/fixtures.ts';

const firstRound = async (box: TestBox, clis = ['codex']) =>
  (await box.reviewers(clis, () => reply([BUG])).run('--track')).findings[0]?.id ?? '';

function ledgerPath(box: TestBox): string {
  const folder = join(box.home, '.local/state/adversarial-review/ledgers');
  return join(folder, readdirSync(folder)[0] ?? '');
}

test('a finding that nobody mentions stays open, even when its code has changed', async ({ buggy }) => {
  const id = await firstRound(buggy);
  buggy.commit({ 'users.py': 'pass\n' });
  const report = await buggy.reviewers([], () => reply()).run('--track');
  expect(report).toMatchObject({ verdict: 'request_changes', findings: [{ id, state: 'open', rounds: 2 }] });
  expect(block(buggy.calls[1]?.brief, 'OPEN FINDINGS')).toContain(id);
});

test('identity survives moved lines, a rename, a rebase and rewording', async ({ box }) => {
  const id = await firstRound(box.branch({ x: '' }, { 'users.py': AFTER }));
  box.write({ 'users.py': null, 'accounts.py': lines(60, (n) => `import m${n}`) + AFTER }).git('add', '-A');
  box.git('commit', '--amend', '-qm', 'rewritten');
  const reworded = {
    ...BUG,
    file: 'accounts.py',
    claim: 'Unknown ids silently yield None, where callers expect an exception',
    evidence: 'UserNotFound was dropped.',
  };
  const other = { ...reworded, claim: 'A falsy record is replaced', evidence: 'Zero-length rows count as absent.' };
  const script = (call: Call) => groupingOf(call, [BUG.claim, reworded.claim]) ?? reply([other, reworded]);
  const { findings } = await box.reviewers([], script).run('--track');
  expect(findings).toMatchObject([
    { claim: other.claim, state: 'new' },
    { id, file: 'accounts.py', line: 63, state: 'open' },
  ]);
});

test('a fixed finding is set aside once, and reopens if it returns', async ({ buggy }) => {
  const id = await firstRound(buggy);
  buggy.reviewers([], (call) => rulingOnAll(call, 'fixed')).commit({ 'users.py': `${BEFORE}# fixed\n` });
  expect(await buggy.run('--track')).toMatchObject({
    verdict: 'approve',
    findings: [],
    set_aside: [{ id, why: 'fixed' }],
  });
  buggy.commit({ other: 'x\n' });
  expect((await buggy.run('--track')).set_aside).toEqual([]);
  buggy.commit({ 'users.py': AFTER });
  expect((await buggy.reviewers([], () => reply([BUG])).run('--track')).findings).toMatchObject([
    { id, state: 'open' },
  ]);
});

test('a reviewer that failed closes nothing', async ({ buggy }) => {
  await firstRound(buggy, ['codex', 'claude']);
  buggy.reviewers([], (call) => ({ ...rulingOnAll(call, 'fixed'), exit: 1 })).commit({ 'users.py': 'pass\n' });
  expect((await buggy.run('--track')).findings).toHaveLength(1);
});

test('a later round sends only new commits, unless --full or the last round had a gap', async ({ buggy }) => {
  await firstRound(buggy);
  const reviewed = buggy.git('rev-parse', 'HEAD');
  buggy.reviewers([], () => ({ exit: 1 })).commit({ 'a.py': 'x\n' });
  await buggy.run('--track');
  buggy.reviewers([], () => reply()).commit({ 'b.py': 'x\n' });
  expect(await buggy.run('--track')).toMatchObject({ files: ['a.py', 'b.py'], change: { since: reviewed } });
  expect(block(buggy.calls.at(-1)?.brief, 'DIFF')).not.toContain('users.py');
  expect((await buggy.run('--track', '--full')).files).toEqual(['a.py', 'b.py', 'users.py']);
});

test('an unchanged change asks only the seats that have not answered', async ({ buggy }) => {
  await buggy
    .reviewers(['codex', 'claude'], ({ cli }) =>
      cli === 'codex' ? reply([BUG]) : { exit: 1, stderr: 'Quota exceeded' },
    )
    .run('--track');
  const second = await buggy.reviewers([], () => reply([BUG])).run('--track');
  expect((await buggy.run('--track')).findings).toEqual(second.findings);
  expect(buggy.calls.slice(2).map(({ cli }) => cli)).toEqual(['claude']);
  expect(second).toMatchObject({ complete: true, findings: [{ state: 'new', reviewers: ['claude', 'codex'] }] });
});

test('a dismissal lasts while its code does, and its reason reaches no model', async ({ buggy }) => {
  const id = await firstRound(buggy);
  await buggy.cli(['findings', 'dismiss', id, '--reason', 'PRIVATE']);
  buggy.commit({ 'users.py': `# moved\n${AFTER}` });
  expect(await buggy.run('--track')).toMatchObject({
    verdict: 'approve',
    set_aside: [{ id, why: 'dismissed', reason: 'PRIVATE' }],
  });
  buggy
    .reviewers([], () => reply([{ ...BUG, quote: 'return user or None' }]))
    .commit({ 'users.py': AFTER.replace('or default', 'or None') });
  expect((await buggy.run('--track')).verdict).toBe('request_changes');
  expect(JSON.stringify(buggy.calls)).not.toContain('PRIVATE');
});

test('findings list and reopen work on this branch alone', async ({ buggy }) => {
  const id = await firstRound(buggy);
  const listed = async () => JSON.parse((await buggy.cli(['findings', 'list'])).stdout) as unknown;
  await buggy.cli(['findings', 'dismiss', id, '--reason', 'no']);
  await buggy.cli(['findings', 'reopen', id]);
  expect(await listed()).toMatchObject({ findings: [{ id, status: 'open' }] });
  expect(await buggy.refusal(['findings', 'reopen', 'nope'])).toMatch(/no saved or tracked finding/);
  buggy.git('checkout', '-q', '-b', 'other');
  expect(await listed()).toEqual({ findings: [] });
});

test.for([
  ['{"version": 1, "ent', /damaged/],
  ['{"version": 3}', /newer/],
] as const)('the ledger %s is refused and left alone', async ([text, message], { buggy }) => {
  await firstRound(buggy);
  expect(statSync(ledgerPath(buggy)).mode & 0o777).toBe(0o600);
  expect(await buggy.write({ [ledgerPath(buggy)]: text }).refusal(['run', '--track'])).toMatch(message);
  expect(readFileSync(ledgerPath(buggy), 'utf8')).toBe(text);
});

test('concurrent runs lose no finding', async ({ buggy }) => {
  const claims: Record<string, string> = {
    codex: 'Null escapes',
    claude: 'Callers break',
    gemini: 'Docs go stale',
    grok: 'Tests pass vacuously',
  };
  buggy.reviewers(Object.keys(claims), ({ cli }) => reply([{ ...BUG, claim: claims[cli], evidence: '' }]));
  await Promise.all(Object.keys(claims).map((cli) => buggy.run('--track', '--reviewers', cli)));
  expect(JSON.parse((await buggy.cli(['findings', 'list'])).stdout)).toMatchObject({ findings: { length: 4 } });
});

test('--dry-run shows the briefs of the next round, and leaves the ledger as it is', async ({ buggy }) => {
  await firstRound(buggy);
  buggy.commit({ 'a.py': 'x\n' });
  const stored = buggy.contents(buggy.home);
  const { seats } = JSON.parse((await buggy.cli(['run', '--track', '--dry-run'])).stdout) as DryRun;
  expect(buggy.contents(buggy.home)).toEqual(stored);
  await buggy.run('--track');
  expect(seats).toMatchObject([{ brief: buggy.calls.at(-1)?.brief }]);
  expect(block(seats[0]?.brief, 'OPEN FINDINGS')).toContain(BUG.claim);
});

test('a dissent counts when it comes in a rerun, and is not undone by another', async ({ buggy }) => {
  await firstRound(buggy, ['codex', 'claude']);
  buggy
    .reviewers([], (call) => rulingOnAll(call, call.cli === 'codex' ? 'fixed' : 'still_open'))
    .commit({ 'users.py': 'pass\n' });
  const counts: number[] = [];
  for (const reviewers of ['codex', 'codex,claude', 'codex'])
    counts.push((await buggy.run('--track', '--reviewers', reviewers)).findings.length);
  expect(counts).toEqual([0, 1, 1]);
});

test('what was excluded, or only has a framing note, is sent again', async ({ buggy }) => {
  await buggy.reviewers(['codex']).run('--track', '--exclude', 'users.py');
  buggy.commit({ a: 'x\n' });
  expect((await buggy.run('--track')).files).toContain('users.py');
  await buggy.reviewers([], () => reply([], { framing_notes: ['Undersold.'] })).run('--track', '--panel', 'team');
  buggy.commit({ b: 'x\n' });
  expect((await buggy.run('--track', '--panel', 'team')).files).toContain('users.py');
});

test('a review of an older commit does not end a dismissal on newer code', async ({ box }) => {
  box.branch({ x: '' }, { 'a.py': 'x\n' }).commit({ 'users.py': AFTER });
  await box.cli(['findings', 'dismiss', await firstRound(box), '--reason', 'intended']);
  await box.reviewers([], () => reply()).run('--track', '--target', 'commit:HEAD~1');
  expect(await box.reviewers([], () => reply([BUG])).run('--track')).toMatchObject({
    findings: [],
    set_aside: [{ why: 'dismissed' }],
  });
});

test("a dismissal's reason is shown to the user, and is in nothing that gets published", async ({ buggy }) => {
  await buggy.cli(['findings', 'dismiss', await firstRound(buggy), '--reason', 'PRIVATE']);
  const shows = async (format: string) =>
    (await buggy.cli(['run', '--track', '--format', format])).stdout.includes('PRIVATE');
  expect([await shows('text'), await shows('markdown'), await shows('sarif')]).toEqual([true, false, false]);
});

test('a review that leaves a file out cannot close a finding on its deleted line', async ({ buggy }) => {
  buggy.reviewers(['codex'], () => reply([{ ...BUG, line: 4, quote: 'raise UserNotFound(id)' }]));
  expect((await buggy.run('--track')).findings).toMatchObject([{ side: 'old' }]);
  buggy.commit({ 'other.py': 'x = 1\n' });
  buggy.reviewers([], (call) => rulingOnAll(call, 'fixed'));
  expect(await buggy.run('--track', '--exclude', 'users.py')).toMatchObject({
    verdict: 'request_changes',
    set_aside: [],
  });
});
