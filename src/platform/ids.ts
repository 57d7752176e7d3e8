// Finds the thing that a user means by an id, or by the start of one.

import { UsageError } from './errors.ts';
import { uniqueBy } from './lists.ts';
import { clip, listSome } from './text.ts';

/** Returns undefined if no id starts like that, and throws if several do. Of items with one id, the first counts. */
export function findById<T>(items: T[], idOf: (item: T) => string, given: string): T | undefined {
  const start = given.trim().toLowerCase();
  const matches = uniqueBy(start ? items.filter((item) => idOf(item).startsWith(start)) : [], idOf);
  const exact = matches.find((item) => idOf(item) === start);
  if (exact !== undefined || matches.length < 2) return exact ?? matches[0];
  throw new UsageError(
    `"${clip(given, 40)}" is the start of several ids (${listSome(matches.map(idOf))}); give more of it`,
  );
}
