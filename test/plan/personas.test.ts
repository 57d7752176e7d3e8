import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { Config } from '../../schemas/config.ts';
import { personaSchema } from '../../schemas/persona.ts';
import type { SeatRow } from '../../schemas/report.ts';
import type { FlagOnlyOptions } from '../../src/config/options.ts';
import { fixedPool } from '../../src/config/personas/fixed-pool.ts';
import { outsidePool } from '../../src/config/personas/outside-pool.ts';
import { mergeSettings } from '../../src/config/settings.ts';
import { choosePanel } from '../../src/plan/panel.ts';
import { planReview } from '../../src/plan/plan.ts';
import { triage } from '../../src/plan/triage.ts';
import { withContext } from '../../src/platform/context.ts';
import { failed } from '../../src/reviewers/failure.ts';
import type { Seat } from '../../src/reviewers/runner.ts';
import { reply, type TestBox } from '../support/box.ts';
import { AFTER, BEFORE, BUG, block, savedForms, test } from '../support/fixtures.ts';
import { type Answer, diffOf, planOf, replyText, reviewInMemory, workspaceOf } from '../support/in-memory.ts';
import { adding, reviewScripted } from '../support/library.ts';

const idsIn = (brief: string) =>
  block(brief, 'PRINCIPLES')
    ?.split('\n')
    .slice(1)
    .map((line) => line.split(':')[0]) ?? [];
const satisfied = ({ brief }: { brief: string }, count = 3) =>
  replyText([], {
    principles: idsIn(brief),
    satisfied: idsIn(brief)
      .slice(0, count)
      .map((principle) => ({ principle, evidence: 'Line 3.' })),
  });
const citing = ({ brief }: { brief: string }, finding: object = BUG) =>
  replyText([{ ...finding, principle: idsIn(brief)[0] }], { principles: idsIn(brief) });

/** Plans a panel of personas in memory. The box only gives it a home without a pool of the user's own. */
async function planned(box: TestBox, config: Config & FlagOnlyOptions = {}) {
  const tree = { 'users.py': AFTER };
  const workspace = workspaceOf(tree, diffOf({ 'users.py': BEFORE }, tree));
  const settings = mergeSettings([], { panel: 'personas', ...config });
  const selection = { reviewers: planOf(workspace, config).reviewers, warnings: [] };
  const triaged = triage(workspace.files, () => [], config.tier);
  const panel = await withContext({ env: box.env }, (context) =>
    choosePanel(selection, settings, triaged, 'digest', undefined, context),
  );
  return { workspace, plan: planReview(workspace, panel, settings) };
}

async function reviewed(box: TestBox, config: Config & FlagOnlyOptions, script: (seat: Seat) => Answer) {
  const { workspace, plan } = await planned(box, config);
  return (await reviewInMemory(workspace, plan, script)).report;
}

const seating = async (box: TestBox, config: Config & FlagOnlyOptions) =>
  (await reviewed(box, { reviewers: ['codex', 'claude'], ...config }, satisfied)).seats;

const source = { title: 'Handbook', url: 'https://example.com/handbook' };
const principles = ['a', 'b', 'c'].map((id) => ({ id, text: `Rule ${id}.`, source }));

test('the pools are valid, and of the promised size', () => {
  const all = [...fixedPool, ...outsidePool].map((persona) => personaSchema.parse(persona));
  expect([fixedPool.length, outsidePool.length >= 12, new Set(all.map(({ id }) => id)).size]).toEqual([
    9,
    true,
    all.length,
  ]);
});

test('rounds change manager and members, the last is from outside, and the draw is seeded', async ({ box }) => {
  const seats = await seating(box, { tier: 'strategic' });
  const kindOf = ({ role }: SeatRow) => [...fixedPool, ...outsidePool].find(({ id }) => id === role)?.kind;
  expect(seats.map((seat) => [seat.round, seat.manager, seat.pool, kindOf(seat)])).toEqual(
    [
      [1, 'rigour', 'fixed'],
      [2, 'experience', 'fixed'],
      [3, 'rigour', 'outside'],
    ].flatMap((round) => ['engineer', 'engineer', 'product'].map((kind) => [...round, kind])),
  );
  const roles = (all: SeatRow[]) => all.map(({ role }) => role);
  expect(new Set(roles(seats)).size).toBe(9);
  expect(roles(await seating(box, { rounds: 3 }))).toEqual(roles(seats));
  expect(roles(await seating(box, { rounds: 3, seed: 'again' }))).not.toEqual(roles(seats));
});

test.for([
  [['codex', 'claude'], 'medium', { severity: 'high', promoted_from: 'medium' }],
  [['codex', 'claude'], 'high', { severity: 'high' }],
  [['codex'], 'medium', { severity: 'medium' }],
] as const)('personas on %j who agree on a %s finding', async ([clis, severity, result], { box }) => {
  const { findings } = await reviewed(box, { reviewers: [...clis] }, (seat) => citing(seat, { ...BUG, severity }));
  expect(findings).toMatchObject([
    { ...result, reports: Array(3).fill({ citation: { url: expect.stringMatching(/^http/), unverified: false } }) },
  ]);
});

test.for([
  [3, 'approve', 3],
  [2, 'inconclusive', 6],
] as const)('no findings with %d satisfied principles is %s', async ([count, verdict, calls], { box }) => {
  let asked = 0;
  const report = await reviewed(box, {}, (seat) => (asked++, satisfied(seat, count)));
  expect([report.verdict, asked]).toEqual([verdict, calls]);
});

test('an uncited finding gets a second chance, and is then set aside but still discussed', async ({ box }) => {
  const uncited = replyText([{ ...BUG, principle: 'made-up' }]);
  const mending = (seat: Seat) => (seat.brief.includes('could not be accepted') ? citing(seat) : uncited);
  expect(await reviewed(box, {}, mending)).toMatchObject({ verdict: 'request_changes', set_aside: [] });
  expect(await reviewed(box, {}, () => uncited)).toMatchObject({
    verdict: 'discuss',
    findings: [],
    set_aside: [{ why: 'uncited' }],
  });
});

test('a scout sees no diff and no tree, and its valid personas sit unverified', async ({ buggy }) => {
  let tree = {};
  buggy.reviewers(['claude'], (call) => {
    if (!call.brief.includes('scouting')) return { text: satisfied(call) };
    tree = buggy.contents(call.cwd);
    const bad = {
      name: 'Bad',
      kind: 'engineer',
      principles: principles.map((one) => ({ ...one, source: { title: 'x', url: 'javascript:1' } })),
    };
    return { text: JSON.stringify({ personas: [{ name: 'Handbook', kind: 'engineer', principles }, bad] }) };
  });
  const { seats } = await buggy.run('--panel', 'personas', '--scout', '--title', 'Private title');
  expect(buggy.calls[0]?.brief).not.toMatch(/users\.py|find_user|Private/);
  expect([tree, buggy.calls[0]?.args.includes('WebSearch')]).toEqual([{}, true]);
  expect(seats.slice(3)).toMatchObject([
    { role: 'scouted-handbook', unverified: true },
    { pool: 'outside' },
    { pool: 'outside' },
  ]);
});

test('if the scout fails, the outside pool serves', async ({ box }) => {
  const report = await reviewScripted(
    box.reviewers(['claude']),
    { ...adding(box), reviewers: ['claude'], panel: 'personas', scout: true },
    (seat) => (seat.brief.includes('scouting') ? failed('crashed', 'exit 1') : satisfied(seat)),
  );
  expect(report.warnings[0]).toMatch(/scout failed/);
  expect(report.seats.at(-1)).toMatchObject({ pool: 'outside', status: 'ok' });
});

test('users add, promote and demote personas, and their comments stay', async ({ box }) => {
  const own = `# ours\npersonas:\n  - ${JSON.stringify({ id: 'house', name: 'House rules', kind: 'product', leaning: 'rigour', topics: ['api'], principles })}\n`;
  const file = '.config/adversarial-review/personas.yaml';
  const poolOf = async (id: string) =>
    (JSON.parse((await box.cli(['personas', 'show', id])).stdout) as { pool: string }).pool;
  await box.cli(['personas', 'demote', 'pike']);
  expect(await poolOf('pike')).toBe('outside');
  for (const bytes of Object.values(savedForms(own))) {
    await box.write({ [file]: bytes }, box.home).cli(['personas', 'promote', 'norman']);
    expect([await poolOf('house'), await poolOf('norman')]).toEqual(['fixed', 'fixed']);
    expect(readFileSync(join(box.home, file), 'utf8')).toContain('# ours');
  }
  expect(await box.refusal(['personas', 'promote', 'normen'])).toMatch(/Did you mean "norman"/);
  expect(await box.userConfig('personas: [{id: x}]', 'personas.yaml').refusal(['personas', 'list'])).toMatch(
    /personas\.yaml: personas\.0\.name/,
  );
});

test('the audit suggests demoting a persona whose findings are dismissed', async ({ buggy }) => {
  const claims = ['Null escapes', 'Callers break', 'Docs go stale'];
  buggy.reviewers(['claude'], ({ brief }) =>
    reply(
      claims.map((claim) => ({ ...BUG, claim, evidence: '', principle: idsIn(brief)[0] })),
      { principles: idsIn(brief) },
    ),
  );
  const { findings, seats } = await buggy.run('--panel', 'personas', '--track');
  for (const { id } of findings) await buggy.cli(['findings', 'dismiss', id, '--reason', 'no']);
  const { personas } = JSON.parse((await buggy.cli(['personas', 'audit'])).stdout) as { personas: unknown[] };
  expect(personas).toContainEqual({
    id: seats[0]?.role,
    pool: 'fixed',
    fixed: 0,
    dismissed: 3,
    open: 0,
    suggestion: 'demote',
  });
});
