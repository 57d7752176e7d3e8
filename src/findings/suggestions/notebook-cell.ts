// A notebook keeps each line of a cell as a string in JSON. This gives the code of one cell, and writes an edit of it back.

import { codeOnLine } from '../../change/notebook.ts';
import type { LineEdit } from './readings.ts';

/** Undefined if the line at `index` is no line of a cell. `first` is the index of the cell's first line in the file. */
export function cellAt(lines: string[], index: number) {
  let [first, last] = [index, index];
  while (codeOnLine(lines[first - 1]) !== undefined) first--;
  while (codeOnLine(lines[last + 1]) !== undefined) last++;
  if (codeOnLine(lines[index]) === undefined || !lines[first - 1]?.includes('"source"')) return undefined;
  const code = lines.slice(first, last + 1).map((line) => codeOnLine(line) ?? '');
  const indent = /^\s*/.exec(lines[first] ?? '')?.[0];

  function toFile(reading: LineEdit): LineEdit {
    const endsCell = first + reading.last === last;
    // The cell's new last line has to lose its comma.
    if (endsCell && reading.lines.length === 0 && reading.first > 0)
      return toFile({ ...reading, first: reading.first - 1, lines: code.slice(reading.first - 1, reading.first) });
    const written = reading.lines.map((line, at) =>
      endsCell && at === reading.lines.length - 1 ? JSON.stringify(line) : `${JSON.stringify(`${line}\n`)},`,
    );
    return { first: first + reading.first, last: first + reading.last, lines: written.map((line) => indent + line) };
  }
  return { first, code, toFile };
}
