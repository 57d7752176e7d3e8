// Small helpers for arrays.

export const unique = <T>(items: Iterable<T>): T[] => [...new Set(items)];

export const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);

/** Code-unit order, which unlike `localeCompare` is the same on every machine. */
export const byText = (a: string, b: string) => Number(a > b) - Number(a < b);

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, [T, ...T[]]> {
  const groups = new Map<K, [T, ...T[]]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

export const uniqueBy = <T>(items: Iterable<T>, keyOf: (item: T) => string): T[] =>
  [...groupBy(items, keyOf).values()].map(([first]) => first);

/** Joins the groups that have a key in common, directly or through other groups. */
export function joinOverlapping<T, K>(groups: T[][], keysOf: (group: T[]) => K[]): T[][] {
  const keys = new Map(groups.map((group) => [group, keysOf(group)]));
  const withKey = groupBy(
    [...keys].flatMap(([group, own]) => own.map((key) => ({ key, group }))),
    ({ key }) => key,
  );
  const left = new Set(groups);
  return groups.flatMap((first) => {
    if (!left.delete(first)) return [];
    const joined = [first];
    for (const group of joined) {
      for (const key of keys.get(group) ?? []) {
        for (const other of withKey.get(key) ?? []) if (left.delete(other.group)) joined.push(other.group);
        withKey.delete(key);
      }
    }
    return [joined.flat()];
  });
}

/** How many items at the start of a list pass a test that, once failed, fails for all the rest. */
export function countWhile<T>(items: T[], passes: (item: T) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle]!)) low = middle + 1;
    else high = middle;
  }
  return low;
}
