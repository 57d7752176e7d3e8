// Turns what a program printed for a terminal back into the text that it meant.

import { stripVTControlCharacters } from 'node:util';

const ESCAPE = '\u001b';
// Ollama wraps a line by moving back over the start of a word, erasing it, and printing it again on the next line.
const WRAPPED_WORD = new RegExp(String.raw`(?:${ESCAPE}\[(\d+)D)?${ESCAPE}\[K\n`);
const BACK_TO_LINE_START = new RegExp(String.raw`\r(?!\n)|${ESCAPE}\[[01]?G`);

const PIECE_LENGTH = 50_000;

export function withoutTerminalCodes(printed: string): string {
  if (!printed.includes(ESCAPE) && !printed.includes('\u009b') && !BACK_TO_LINE_START.test(printed)) return printed;
  // Only lines before the JSON are overwritten, so that no part of a reply can be lost.
  const start = printed.includes('{') ? printed.indexOf('{') : printed.length;
  const overwrite = (text: string) =>
    text
      .split('\n')
      .map((line) => line.split(BACK_TO_LINE_START).at(-1))
      .join('\n');
  // Splitting takes many times the memory of the text, so a long one is done a few lines at a time. Each piece
  // is kept as bytes, because V8 would keep a string as a chain of all the bits that it was made from.
  const pieces: Buffer[] = [];
  for (let from = 0, to = 0; from < printed.length; from = to) {
    to = printed.indexOf('\n', from + PIECE_LENGTH) + 1 || printed.length;
    const middle = Math.min(Math.max(start, from), to);
    const piece = unwrap(overwrite(printed.slice(from, middle)) + printed.slice(middle, to));
    pieces.push(Buffer.from(stripVTControlCharacters(piece)));
  }
  return Buffer.concat(pieces).toString();
}

function unwrap(text: string): string {
  // The pieces alternate between a line and the number of characters that were erased at its end.
  const pieces: (string | undefined)[] = text.split(WRAPPED_WORD);
  const withoutErased = (line = '', erased = '0') => {
    // A character can take two code units.
    const kept = Math.max(0, line.length - 2 * Number(erased));
    return line.slice(0, kept) + Array.from(line.slice(kept)).slice(0, -Number(erased)).join('');
  };
  return pieces.map((piece, index) => (index % 2 === 0 ? withoutErased(piece, pieces[index + 1]) : '')).join('');
}
