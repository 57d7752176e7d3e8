// Lists the edits that a reviewer may have meant by a quote and its replacement, the likeliest first. Models drop the
// indentation of the first line or of all lines, and repeat the code around their quote.

/** Where a quote is. `first` and `last` are indexes of lines, `prefix` and `suffix` the rest of those two lines. */
type QuotePlace = { first: number; last: number; prefix: string; suffix: string };

/** The lines from `first` to `last` become `lines`. */
export type LineEdit = { first: number; last: number; lines: string[] };

/** The lines of some code, without the blank ones at its start and its end. */
export function linesOfCode(code: string): string[] {
  const lines = code.trimEnd().split(/\r?\n/);
  return lines.slice(lines.findIndex((line) => line.trim())).filter((line, index) => line || index > 0);
}

const MAX_REPEATED_LINES = 100;

const indentOf = (line = '') => line.slice(0, line.length - line.trimStart().length);

/** The places that hold the quote and include the line at `index`. Only the space around each line may differ. */
export function placesOfQuote(quote: string[], lines: string[], index: number): QuotePlace[] {
  const wanted = quote.map((line) => line.trim());
  const [opening = '', closing = ''] = [wanted[0], wanted.at(-1)];
  if (wanted.length === 1) {
    const pieces = lines[index]?.split(opening) ?? [];
    return pieces.slice(1, 3).map((suffix, at) => ({ first: index, last: index, prefix: pieces[at] ?? '', suffix }));
  }
  return wanted.flatMap((_, offset) => {
    const [first, last] = [index - offset, index - offset + wanted.length - 1];
    const [start = '', end = ''] = [lines[first]?.trimEnd(), lines[last]?.trimStart()];
    const hasMiddle = wanted.slice(1, -1).every((line, at) => lines[first + 1 + at]?.trim() === line);
    return start.endsWith(opening) && end.startsWith(closing) && hasMiddle
      ? { first, last, prefix: start.slice(0, -opening.length), suffix: end.slice(closing.length) }
      : [];
  });
}

export function readingsOf(quote: string[], replacement: string[], place: QuotePlace, lines: string[]): LineEdit[] {
  const { first, last, prefix, suffix } = place;
  // The quote `count = 1` is not about `discount = 10`.
  if (isInWord(prefix, quote[0]) || isInWord(quote.at(-1), suffix)) return [];
  if (replacement.length === 0)
    return [{ first, last, lines: (prefix + suffix).trim() ? [(prefix + suffix).trimEnd()] : [] }];

  const repeated = (pieces: string[], isRepeated: (text: string) => boolean) =>
    pieces.findLastIndex((piece) => piece.trim() !== '' && isRepeated(piece));
  const text = `\n${replacement.map((line) => line.trim()).join('\n')}\n`;
  const joined = (some: string[]) => some.map((line) => line.trim()).join('\n');
  // Entry n is what stands before or after the quote, in its own line and in n more.
  const leads = replacement
    .slice(0, Math.min(first + 1, MAX_REPEATED_LINES))
    .map((_, count) => `\n${count > 0 ? `${joined(lines.slice(first - count, first))}\n` : ''}${prefix.trimStart()}`);
  const trails = replacement
    .slice(0, Math.min(lines.length - last, MAX_REPEATED_LINES))
    .map(
      (_, count) => `${suffix.trimEnd()}${count > 0 ? `\n${joined(lines.slice(last + 1, last + 1 + count))}` : ''}\n`,
    );
  const [above, below] = [
    repeated(leads, (lead) => text.startsWith(lead)),
    repeated(trails, (trail) => text.endsWith(trail)),
  ];
  // A repeated bracket may be the replacement's own. Repeated words are never taken for that.
  const choices = (count: number, piece = '') =>
    count < 0 ? [-1] : /[\p{L}\p{N}]/u.test(piece) ? [count] : [count, -1];

  return choices(above, leads[above]).flatMap((up) =>
    choices(below, trails[below]).flatMap((down) => {
      const range = { first: first - Math.max(0, up), last: last + Math.max(0, down) };
      const [head, tail] = [up < 0 ? prefix : '', down < 0 ? suffix.trimEnd() : ''];
      // A comment at the end of the replacement would take the rest of the line with it.
      if (/[^\s;]/.test(tail) && /(^|\s)(#|\/\/)/.test(replacement.at(-1) ?? '')) return [];
      const quoted = { lines: quote, inFile: lines.slice(first, last + 1), startsLine: !prefix.trim() };
      return indentations(replacement, quoted, up > 0 || !quoted.startsLine, indentOf(lines[range.first]))
        .map(
          ([start = '', ...rest]) => `${[head.trim() ? head + start.trimStart() : start, ...rest].join('\n')}${tail}`,
        )
        .map((code) => ({ ...range, lines: code.split('\n') }))
        .filter((reading) => keepsRepeatedLines(reading, place, lines));
    }),
  );
}

const isInWord = (before = '', after = '') => /\w$/.test(before) && /^\w/.test(after);

/** A line around the quote that comes back at another depth may be a new one, so nothing is made of it. */
function keepsRepeatedLines(reading: LineEdit, { first, last }: QuotePlace, lines: string[]): boolean {
  const isKept = (old: string[], from: number) =>
    old.every((line, index) => line.trimEnd() === reading.lines[from + index]?.trimEnd());
  const after = lines.slice(last + 1, reading.last + 1);
  return isKept(lines.slice(reading.first, first), 0) && isKept(after, reading.lines.length - after.length);
}

type Quoted = { lines: string[]; inFile: string[] };

/** `base` is the indentation of the first line that is replaced. `keepsBase` is set if that line cannot have moved. */
function indentations(replacement: string[], quote: Quoted, keepsBase: boolean, base: string): string[][] {
  const [start = '', ...rest] = replacement;
  const shifted = (by: string) => replacement.map((line) => (line.trim() ? by + line : ''));
  const own = indentOf(start);
  const quoted = keepsBase ? own : indentOf(quote.lines[0]);
  if (quoted !== '' && !base.endsWith(quoted)) return [];
  const missing = base.slice(0, base.length - quoted.length);
  if (own !== '') return [quoted === '' ? replacement : shifted(missing)];

  const allMoved = shifted(missing || base);
  const firstMoved = [base + start, ...rest];
  const likeliest = isFlushLeft(replacement, quote, base) ? [allMoved, firstMoved] : [firstMoved, allMoved];
  // Where the quote has its indentation and the replacement only lacks it, the code is meant to leave its block.
  const onlyMoves =
    quoted === base && start === quote.lines[0]?.trimStart() && replacement.length === quote.lines.length;
  return onlyMoves ? [...likeliest, replacement] : likeliest;
}

/** Whether the later lines of a replacement lack the file's indentation too, as its first line does. */
function isFlushLeft([start = '', ...rest]: string[], quote: Quoted, base: string): boolean {
  const depths = (lines: string[]) => lines.filter((line) => line.trim()).map((line) => indentOf(line).length);
  const [own, quoted, inFile] = [depths(rest), depths(quote.lines.slice(1)), depths(quote.inFile.slice(1))];
  if (quoted.length > 0) return quoted[0] !== inFile[0] || (own.includes(0) && !inFile.includes(0));
  const opensBlock = /[:{([]$/.test(start);
  return Math.min(...own) < base.length || (opensBlock && own[0] === base.length);
}
