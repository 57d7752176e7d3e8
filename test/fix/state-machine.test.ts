import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Ladder } from '../../schemas/fix-run.ts';
import { advance, assigned, type Decision, decide, hasEnded, startLadder } from '../../src/fix/state-machine.ts';
import { seeded } from '../support/seeded.ts';

const result = fc.record({
  tree: fc.nat(60).map(String),
  passed: fc.boolean(),
  blockers: fc.subarray(['a', 'b', 'c']),
  concerns: fc.nat(9).map((n): Ladder['unapproved'] => (n === 0 ? ['weakened_tests'] : [])),
  tokens: fc.nat(50),
  seconds: fc.nat(20),
});
const world = fc.record({
  kind: fc.constantFrom<Ladder['kind']>('fix', 'build'),
  caps: fc.record({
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
    fc.property(world, ({ kind, caps, results, decisions }) => {
      let ladder = startLadder(kind, 'start');
      // Kept apart from the ladder's own books.
      const truth = { blocked: false, unreviewed: true, rescued: false, tries: new Map<string, number>() };
      for (const decision of [...decisions, 'reject' as const]) {
        for (let steps = 0; ladder.step !== 'gate' && !hasEnded(ladder); steps++) {
          expect(steps).toBeLessThanOrEqual(3 * caps.max_rounds + 6);
          const outcome = results.next().value as ReturnType<typeof result.generate>['value'];
          if (ladder.step === 'work' || ladder.step === 'rescue') {
            for (const id of assigned(ladder)) {
              const tries = truth.tries.get(id) ?? 0;
              expect(ladder.step).toBe(['work', 'work', 'rescue'][tries]);
              truth.tries.set(id, tries + 1);
            }
            truth.unreviewed = true;
            truth.rescued ||= ladder.step === 'rescue' && outcome.tree !== ladder.trees.at(-1);
          }
          if (ladder.step === 'review')
            Object.assign(truth, { blocked: outcome.blockers.length > 0, unreviewed: false });
          ladder = advance(ladder, outcome, caps);
          if (ladder.step === 'done' && kind === 'fix')
            expect(truth).toMatchObject({ blocked: false, unreviewed: false, rescued: false });
          expect(ladder.step).not.toBe('publish');
          seen.add(ladder.gate ?? ladder.step);
        }
        if (decision === 'retry' && ladder.gate && !/^(plan|tests_pass)/.test(ladder.gate)) truth.tries.clear();
        ladder = decide(ladder, decision, caps);
      }
      expect(hasEnded(ladder)).toBe(true);
    }),
    seeded(1500),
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
