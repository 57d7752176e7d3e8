// Writes a file's diff as text for a brief, whole or in pieces that fit a number of bytes.

import type { FileDiff, Hunk } from '../change/change.ts';
import { codeOnLine } from '../change/notebook.ts';
import { sum } from '../platform/lists.ts';

/** The most bytes that a text takes in a brief. Some CLIs need each `@` escaped, and a NUL is shown as a symbol. */
export function sizeInBrief(text: string): number {
  return Buffer.byteLength(text) + (/[@\0]/.test(text) ? 2 * (text.length - text.replace(/[@\0]/g, '').length) : 0);
}

/** A path is quoted if it holds a character that could make it look like several lines. */
export const shownPath = (path: string) => (/[\p{Cc}"\u2028\u2029]/u.test(path) ? JSON.stringify(path) : path);

/** Where the next piece of a file starts, and that place's line numbers. */
export type Cursor = { hunk: number; line: number; column: number; oldOffset: number; newOffset: number };

export const START: Cursor = { hunk: 0, line: 0, column: 0, oldOffset: 0, newOffset: 0 };

// The most that `@@ -a,b +c,d @@` can cost.
const HUNK_HEADER_BYTES = 56;

const headingText = (heading: string | undefined) => (heading ? ` ${heading}` : '');

const hunkBytes = ({ heading, lines = [] }: Partial<Hunk> = {}) =>
  HUNK_HEADER_BYTES + sizeInBrief(headingText(heading)) + sum(lines.map((line) => sizeInBrief(line) + 1));

export const headerBytes = (file: FileDiff) => sizeInBrief(header(file));

export const fileBytes = (file: FileDiff) => headerBytes(file) + sum(file.hunks.map((hunk) => hunkBytes(hunk)));

export const wholeDiff = (file: FileDiff) => nextPiece(file, START, Infinity).text;

/** As much of the file's diff as fits in `room`, from `from` on. It ends at a hunk if it can, else at a line. */
export function nextPiece(file: FileDiff, from: Cursor, room: number): { text: string; rest?: Cursor } {
  let text = header(file);
  let left = room - sizeInBrief(text);
  for (let cursor = from; cursor.hunk < file.hunks.length; cursor = { ...START, hunk: cursor.hunk + 1 }) {
    const taken = takeFromHunk(file, cursor, left);
    if (taken.rest && cursor !== from && hunkBytes(file.hunks[cursor.hunk]) < room / 2) return { text, rest: cursor };
    text += taken.text;
    if (taken.rest) return { text, rest: taken.rest };
    left -= sizeInBrief(taken.text);
  }
  return { text };
}

/** The part of a file's diff around a line, or else its start. */
export function pieceAround(file: FileDiff, side: 'old' | 'new', line: number, room: number): string {
  const startOf = ({ oldStart, newStart }: Hunk) => (side === 'old' ? oldStart : newStart);
  const index = Math.max(
    0,
    file.hunks.findLastIndex((hunk) => startOf(hunk) <= line),
  );
  const hunk = file.hunks[index];
  const cursor = { ...START, hunk: index };
  for (const text of hunk?.lines ?? []) {
    if (!hunk || startOf(hunk) + cursor[`${side}Offset`] >= line - LEAD_LINES) break;
    cursor.line++;
    cursor.oldOffset += Number(inOld(text));
    cursor.newOffset += Number(inNew(text));
  }
  return nextPiece(file, cursor.line < (hunk?.lines.length ?? 0) ? cursor : START, room).text;
}

const LEAD_LINES = 20;

/** A line of a notebook's cell is shown as its code, unless that would make several lines of it. */
function withoutEscapes(line: string): string {
  const code = codeOnLine(line.slice(1));
  return code === undefined || /[\n\r]/.test(code) ? line : line.charAt(0) + code;
}

function takeFromHunk({ hunks, outputs }: FileDiff, from: Cursor, room: number): { text: string; rest?: Cursor } {
  const { lines = [], oldStart = 0, newStart = 0, heading } = hunks[from.hunk] ?? {};
  // Further into a hunk, its heading may no longer be the function that the lines are in.
  const suffix = from.line === 0 && room > 2 * sizeInBrief(headingText(heading)) + 200 ? headingText(heading) : '';
  const roomForLines = room - HUNK_HEADER_BYTES - sizeInBrief(suffix);
  const taken: string[] = [];
  const cursor = { ...from };
  let left = roomForLines;
  while (cursor.line < lines.length) {
    const stored = lines[cursor.line] || ' ';
    const whole = outputs ? withoutEscapes(stored) : stored;
    const line = whole.charAt(0) + whole.slice(1 + cursor.column, 2 + cursor.column + room);
    left -= sizeInBrief(line) + 1;
    if (left < 0) {
      // Only a line that fits nowhere is cut. It carries on in the next piece, under the same number.
      const start = taken.length === 0 ? prefixWithin(line, roomForLines - 1) : '';
      if (start.length > 1) taken.push(start);
      cursor.column += Math.max(0, start.length - 1);
      break;
    }
    taken.push(line);
    cursor.oldOffset += Number(inOld(line));
    cursor.newOffset += Number(inNew(line));
    [cursor.line, cursor.column] = [cursor.line + 1, 0];
  }
  const range = (start: number, count: number) => `${count === 0 ? Math.max(0, start - 1) : start},${count}`;
  const before = range(oldStart + from.oldOffset, taken.filter(inOld).length);
  const after = range(newStart + from.newOffset, taken.filter(inNew).length);
  const text = taken.length > 0 ? `@@ -${before} +${after} @@${suffix}\n${taken.join('\n')}\n` : '';
  return cursor.line < lines.length ? { text, rest: cursor } : { text };
}

const inOld = (line: string) => line[0] === ' ' || line[0] === '-';
const inNew = (line: string) => line[0] === ' ' || line[0] === '+';

/** The longest start of the text that costs at most `room`, in whole characters. */
export function prefixWithin(text: string, room: number): string {
  let [length, left] = [0, room];
  for (const character of text) {
    left -= sizeInBrief(character);
    if (left < 0) break;
    length += character.length;
  }
  return text.slice(0, length);
}

function header({ path, oldPath, status, oldMode, newMode, hunks }: FileDiff): string {
  const [before, after] = [shownPath(`a/${oldPath}`), shownPath(`b/${path}`)];
  const verb = { renamed: 'rename', copied: 'copy' }[status as string];
  const lines = [
    `diff --git ${before} ${after}`,
    ...(oldMode && oldMode !== newMode ? [`${status === 'deleted' ? 'deleted file' : 'old'} mode ${oldMode}`] : []),
    ...(newMode && newMode !== oldMode ? [`${status === 'added' ? 'new file' : 'new'} mode ${newMode}`] : []),
    ...(verb ? [`${verb} from ${shownPath(oldPath)}`, `${verb} to ${shownPath(path)}`] : []),
    ...(hunks.length > 0
      ? [`--- ${status === 'added' ? '/dev/null' : before}`, `+++ ${status === 'deleted' ? '/dev/null' : after}`]
      : []),
  ];
  return `${lines.join('\n')}\n`;
}
