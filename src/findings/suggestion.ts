// Turns a reviewer's replacement for its quote into an edit of whole lines, if it is safe to offer.

import type { Place, Suggestion } from '../../schemas/report.ts';
import { KB } from '../platform/read-text.ts';
import { MASK } from '../platform/secrets.ts';

/** The quote has to be in the file exactly as given, at the finding's line, or the edit could land on other code. */
export function toSuggestion(
  quote: string,
  replacement: string,
  { file, line, side }: Place,
  text: string | undefined,
): Suggestion | undefined {
  if (text === undefined || line === null || side === 'old' || !quote || replacement === quote) return undefined;
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  const [from, to] = [quote, replacement].map((code) => code.replace(/\r?\n/g, lineEnd)) as [string, string];
  const lines = text.split(lineEnd);
  const count = from.split(lineEnd).length;
  for (let first = Math.max(1, line - count + 1); first <= line; first++) {
    const before = lines.slice(first - 1, first - 1 + count).join(lineEnd);
    const [start = '', end, another] = before.split(from);
    if (end === undefined) continue;
    const after = start + to + end;
    // The edit would write the mask over a secret, or a replacement mark over a byte that is not UTF-8.
    const isAltered = (before + after).includes(MASK) || before.includes('\uFFFD');
    const isSafe = another === undefined && !isAltered && before.length <= 4 * KB + from.length;
    return isSafe ? { file, line: first, before, after } : undefined;
  }
  return undefined;
}
