// Shares out a reviewer's time limit among the phases of a review, so that all of them end within it. A second look
// adds as much time again as the first had.

import type { Settings } from '../config/settings.ts';
import { MINUTE } from '../platform/deadline.ts';

/** How many milliseconds a call may take, given its reviewer's limit and how much of that is used up. */
export type TimeLimit = (limitMs: number, usedMs: number) => number;

export type Schedule = ReturnType<typeof schedule>;

/** Until this share of the limit is used up, and for no longer than `mostMs`. */
const until =
  (share: number, mostMs = Infinity): TimeLimit =>
  (limitMs, usedMs) =>
    Math.min(mostMs, share * limitMs - usedMs);

export const ALL_THAT_IS_LEFT = until(1);

export function schedule({ deep, verify, prove }: Pick<Settings, 'deep' | 'verify' | 'prove'>) {
  const reviewShare = verify && prove ? 1 / 2 : verify || prove ? 2 / 3 : 1;
  const verifyShare = verify && prove ? 3 / 4 : 1;
  const added = deep ? reviewShare : 0;
  const rest = until(added + 1);
  return {
    scout: until(1 / 4),
    review: until(reviewShare),
    secondLook: (limitMs) => reviewShare * limitMs,
    // Grouping is worth none of the reviewers' time, and leaves the next check at least half of its own.
    group: until(added + (reviewShare + verifyShare) / 2, MINUTE),
    verify: until(added + verifyShare),
    // The rest of what is left is for running the tests.
    writeTests: (limitMs, usedMs) => (rest(limitMs, usedMs) * 2) / 3,
    runTest: (limitMs, usedMs) => Math.min(rest(limitMs, usedMs), limitMs / 8),
  } satisfies Record<string, TimeLimit>;
}
