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
