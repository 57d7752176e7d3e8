// Turns what a program printed for a terminal back into the text that it meant.

import { stripVTControlCharacters } from 'node:util';

const ESCAPE = '\u001b';
// Ollama wraps a line by moving back over the start of a word, erasing it, and printing it again on the next line.
const WRAPPED_WORD = new RegExp(String.raw`(?:${ESCAPE}\[(\d+)D)?${ESCAPE}\[K\n`);
const BACK_TO_LINE_START = new RegExp(String.raw`\r(?!\n)|${ESCAPE}\[[01]?G`);

export function withoutTerminalCodes(printed: string): string {
  // Only lines before the JSON are overwritten, so that no part of a reply can be lost.
  const start = printed.includes('{') ? printed.indexOf('{') : printed.length;
  const before = printed
    .slice(0, start)
    .split('\n')
    .map((line) => line.split(BACK_TO_LINE_START).at(-1));
  return stripVTControlCharacters(unwrap(before.join('\n') + printed.slice(start)));
}

function unwrap(text: string): string {
  // The pieces alternate between a line and the number of characters that were erased at its end.
  const pieces: (string | undefined)[] = text.split(WRAPPED_WORD);
  const withoutErased = (line = '', erased = '0') =>
    Array.from(line)
      .slice(0, -Number(erased) || undefined)
      .join('');
  return pieces.map((piece, index) => (index % 2 === 0 ? withoutErased(piece, pieces[index + 1]) : '')).join('');
}
