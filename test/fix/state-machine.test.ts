import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { FixState } from '../../schemas/fix-run.ts';
import {
  advance,
  applyDecision,
  assignedBlockers,
  type Decision,
  hasEnded,
  initialState,
} from '../../src/fix/state-machine.ts';
import { seeded } from '../support/seeded.ts';

const result = fc.record({
  tree: fc.nat(60).map(String),
  passed: fc.boolean(),
  blockers: fc.subarray(['a', 'b', 'c']),
  concerns: fc.nat(9).map((n): FixState['unapproved'] => (n === 0 ? ['weakened_tests'] : [])),
  tokens: fc.nat(50),
  seconds: fc.nat(20),
});
const world = fc.record({
  kind: fc.constantFrom<FixState['kind']>('fix', 'build'),
  limits: fc.record({
    max_rounds: fc.integer({ min: 1, max: 12 }),
    max_minutes: fc.integer({ min: 1, max: 20 }),
    max_tokens: fc.integer({ min: 1, max: 5000 }),
  }),
  results: fc.infiniteStream(result),
  decisions: fc.array(fc.constantFrom<Decision>('approve', 'approve', 'approve', 'retry', 'edited', 'reject')),
});

test('it always stops, and nothing blocking or rescued gets through without a person', () => {
  const seen = new Set<string>();
  fc.assert(
    fc.property(world, ({ kind, limits, results, decisions }) => {
      let state = initialState(kind, 'start');
      // Kept apart from the state's own books.
      const truth = { blocked: false, unreviewed: true, rescued: false, tries: new Map<string, number>() };
      for (const decision of [...decisions, 'reject' as const]) {
        for (let steps = 0; state.step !== 'gate' && !hasEnded(state); steps++) {
          expect(steps).toBeLessThanOrEqual(3 * limits.max_rounds + 6);
          const outcome = results.next().value as ReturnType<typeof result.generate>['value'];
          if (state.step === 'work' || state.step === 'rescue') {
            for (const id of assignedBlockers(state)) {
              const tries = truth.tries.get(id) ?? 0;
              expect(state.step).toBe(['work', 'work', 'rescue'][tries]);
              truth.tries.set(id, tries + 1);
            }
            truth.unreviewed = true;
            truth.rescued ||= state.step === 'rescue' && outcome.tree !== state.trees.at(-1);
          }
          if (state.step === 'review')
            Object.assign(truth, { blocked: outcome.blockers.length > 0, unreviewed: false });
          state = advance(state, outcome, limits);
          if (state.step === 'done' && kind === 'fix')
            expect(truth).toMatchObject({ blocked: false, unreviewed: false, rescued: false });
          expect(state.step).not.toBe('publish');
          seen.add(state.gate ?? state.step);
        }
        if (decision === 'retry' && state.gate && !/^(plan|tests_pass)/.test(state.gate)) truth.tries.clear();
        state = applyDecision(state, decision, limits);
      }
      expect(hasEnded(state)).toBe(true);
    }),
    seeded(400),
  );
  expect([...seen]).toEqual(
    expect.arrayContaining([
      'done',
      'rescued',
      'stubborn',
      'stalled',
      'swung_back',
      'rounds',
      'time',
      'tokens',
      'publish',
    ]),
  );
});
