// The steps of which the random histories of a branch are made.
import fc from 'fast-check';

// The first two are worded alike, so that word matching merges them.
export const CLAIMS = ['SQL injection in the query', 'SQL injection in the query text', 'The cursor leaks'];
export const REVIEWERS = ['codex', 'grok', 'claude'];
/** A function has five lines, and findings are about these two. */
export const LINES = [4, 5];

const index = fc.constantFrom(0, 0, 1, 1, 2, 3);
const raised = fc.array(
  fc.record({ where: index, line: fc.constantFrom(4, 5, 5, 5), claim: fc.constantFrom(...CLAIMS), by: fc.nat(1) }),
  {
    maxLength: 4,
  },
);
const review = fc.record({
  step: fc.constant('review' as const),
  raised,
  severity: fc.constantFrom('high', 'high', 'critical'),
  track: fc.boolean(),
  grouping: fc.constantFrom('fails', 'none', 'all'),
  refutes: fc.option(index),
  // With `split`, one reviewer rules that everything is fixed, and the others disagree.
  ruling: fc.constantFrom('silent', 'fixed', 'fixed', 'still_open', 'split'),
});
const step = fc.oneof(
  { arbitrary: review, weight: 4 },
  { arbitrary: fc.record({ step: fc.constant('dismiss' as const), which: index }), weight: 2 },
  {
    arbitrary: fc.record({
      step: fc.constantFrom(...(['edit', 'edit', 'edit', 'copy', 'move', 'rename', 'reopen'] as const)),
      which: index,
    }),
    weight: 3,
  },
);
export const history = fc.noBias(fc.array(step, { minLength: 16, maxLength: 24 }));
export type Step = typeof step extends fc.Arbitrary<infer Value> ? Value : never;
export type Review = Extract<Step, { step: 'review' }>;
