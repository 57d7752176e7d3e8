// Finds the part of a line that an edit changed, so that it can be marked.

import { MAX_LINE_LENGTH, type Row } from './rows.ts';

export type Range = { from: number; to: number };

/** Lines are compared only where some removed lines are followed by as many added ones. */
export function editedRanges(rows: Row[]): Map<Row, Range> {
  const ranges = new Map<Row, Range>();
  const endOfRun = (start: number, kind: Row['kind']) => {
    let end = start;
    while (rows[end]?.kind === kind) end++;
    return end;
  };
  for (let start = 0; start < rows.length; ) {
    const middle = endOfRun(start, 'removed');
    const end = endOfRun(middle, 'added');
    const removed = middle - start === end - middle ? rows.slice(start, middle) : [];
    for (const [index, before] of removed.entries()) {
      const after = rows[middle + index];
      const shared = after && sharedEnds(before.text, after.text);
      if (!shared) continue;
      for (const row of [before, after]) ranges.set(row, { from: shared.start, to: row.text.length - shared.end });
    }
    start = Math.max(end, start + 1);
  }
  return ranges;
}

const wordsOf = (text: string) => text.match(/[\p{L}\p{M}\p{N}_]+|./gsu) ?? [];

/** How many characters of whole words two lines share at each end. Undefined if they have little in common. */
function sharedEnds(before: string, after: string): { start: number; end: number } | undefined {
  const longest = Math.max(before.length, after.length);
  if (longest > MAX_LINE_LENGTH) return undefined;
  const start = sharedStart(wordsOf(before), wordsOf(after)).join('').length;
  const fromEnd = (text: string) => wordsOf(text.slice(start)).reverse();
  const end = sharedStart(fromEnd(before), fromEnd(after)).join('').length;
  const indent = Math.min(start, before.length - before.trimStart().length);
  return start + end - indent >= (longest - indent) / 3 ? { start, end } : undefined;
}

/** The items with which both lists start. */
export function sharedStart(items: string[], others: string[]): string[] {
  const firstDifference = items.findIndex((item, index) => item !== others[index]);
  return firstDifference < 0 ? items : items.slice(0, firstDifference);
}
