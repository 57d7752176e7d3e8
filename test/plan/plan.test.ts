import { expect, test } from 'vitest';
import type { Plan } from '../../src/plan/plan.ts';
import { block, lines } from '../support/fixtures.ts';
import { diffOf, type FileTexts, planOf, workspaceOf } from '../support/in-memory.ts';

const kb = (size: number) => lines(size * 50, (n) => `value_${n} = 1`.padEnd(18));
const added = (tree: FileTexts) => workspaceOf(tree, diffOf({}, tree));
const THREE_PARTS = added({ 'a/f.py': kb(9), 'b/f.py': kb(9), 'c/f.py': kb(9) });
const seatsOf = ({ seats }: Plan) => seats.map(({ reviewer, role, part }) => `${reviewer.name} ${role.name} ${part}`);

test('in a plain panel, every reviewer gets every part, first parts first', () => {
  expect(seatsOf(planOf(THREE_PARTS, { reviewers: ['codex', 'grok'], brief_kb: 15 }))).toEqual(
    [1, 2, 3].flatMap((part) => [`codex reviewer ${part}`, `grok reviewer ${part}`]),
  );
});

test('the team is dealt out over vendors, and only the skeptic sees the description', () => {
  const plan = planOf(added({ 'a.py': 'x\n' }), { reviewers: ['gemini', 'antigravity', 'codex'], panel: 'team' });
  expect(seatsOf(plan)).toEqual(['gemini reasoner 1', 'codex implementer 1', 'antigravity skeptic 1']);
  expect(plan.seats.map(({ brief }) => brief.includes('The title'))).toEqual([false, false, true]);
  expect(plan.warnings).toEqual([]);
});

test('a team on one vendor gets a warning', () => {
  expect(planOf(THREE_PARTS, { panel: 'team' }).warnings).toEqual([{ code: 'single_vendor', vendor: 'openai' }]);
});

test('shards share the parts out, and each has `max_parts` of its own', () => {
  const shard = (index: number) => planOf(THREE_PARTS, { brief_kb: 15, max_parts: 2, shard: { index, count: 2 } });
  expect([shard(1).diffs[0].ownParts, shard(2).diffs[0].ownParts]).toEqual([[1, 3], [2]]);
  expect(shard(2).diffs[0].files.map(({ parts }) => parts)).toEqual([[1], [2], [3]]);
});

test.for([
  [{}, ['group'], { scout: 3, review: 12, group: 1 }],
  [{ verify: true }, ['group', 'verify'], { review: 8, verify: 12 }],
  [{ prove: true }, ['group', 'prove'], { review: 8, writeTests: 8, runTest: 1.5 }],
  [{ verify: true, prove: true }, ['group', 'verify', 'prove'], { review: 6, verify: 9 }],
] as const)('with %j, twelve minutes are shared out among the checks %j', ([config, checks, minutes]) => {
  const plan = planOf(THREE_PARTS, config);
  const shares = Object.entries(plan.schedule).map(([phase, until]) => [phase, until(12 * 60_000, 0) / 60_000]);
  expect([plan.checks, Object.fromEntries(shares)]).toMatchObject([checks, minutes]);
  const { secondLook: _own, ...sharing } = plan.schedule;
  for (const until of Object.values(sharing)) expect(until(60_000, 60_000)).toBeLessThanOrEqual(0);
});

test('after an earlier round, the briefs hold only the new commits', () => {
  const workspace = { ...THREE_PARTS, newCommits: { commit: 'abc', files: diffOf({}, { 'new.py': 'x\n' }) } };
  const plan = planOf(workspace, {}, { openFindings: [], reviewed: { commit: 'abc', by: ['codex'] } });
  expect([plan.diffs[0].since, plan.seats.map(({ brief }) => block(brief, 'FILES'))]).toEqual([
    'abc',
    ['new.py (added, source, +1 -0)'],
  ]);
});
