// Makes the diff of a Jupyter notebook without its outputs, which are mostly pictures. Every line keeps its real number.

import { diffArrays } from 'diff';
import { tryParseJson } from '../platform/json.ts';
import type { Hunk } from './change.ts';

export const isNotebook = (path: string) => /\.ipynb$/i.test(path);

const CONTEXT_LINES = 3;
const MAX_EDITS = 10_000;

// Outputs, pasted pictures and the state of widgets, as JSON paths without array indexes.
const OUTPUT_PATHS = ['cells.outputs', 'cells.attachments', 'metadata.widgets'];

type Line = { number: number; text: string };

/** Undefined if a version is no JSON with a line for each value, or if the two differ too much. An absent version is empty. */
export function diffNotebook(before: string, after: string): { hunks: Hunk[]; outputsDiffer: boolean } | undefined {
  const [old, now] = [before, after].map(splitNotebook);
  if (!old || !now) return undefined;
  const textsOf = (lines: Line[]) => lines.map(({ text }) => text);
  const parts = diffArrays(textsOf(old.kept), textsOf(now.kept), { maxEditLength: MAX_EDITS });
  if (!parts) return undefined;

  const hunks: Hunk[] = [];
  let [oldIndex, newIndex] = [0, 0];
  for (const [index, { added, removed, value }] of parts.entries()) {
    for (const [offset, text] of value.entries()) {
      const [oldLine, newLine] = [numberAt(old.kept, oldIndex), numberAt(now.kept, newIndex)];
      oldIndex += Number(!added);
      newIndex += Number(!removed);
      const isNear =
        (index > 0 && offset < CONTEXT_LINES) || (index < parts.length - 1 && value.length - offset <= CONTEXT_LINES);
      if (added || removed || isNear) addLine(hunks, added ? '+' : removed ? '-' : ' ', text, oldLine, newLine);
    }
  }
  return {
    hunks: hunks.filter(({ lines }) => lines.some((line) => line[0] !== ' ')),
    outputsDiffer: old.outputs !== now.outputs,
  };
}

const numberAt = (lines: Line[], index: number) => lines[index]?.number ?? (lines.at(-1)?.number ?? 0) + 1;

/** A hunk's lines follow each other in both versions, so one ends where lines were left out. */
function addLine(hunks: Hunk[], marker: string, text: string, oldLine: number, newLine: number): void {
  const last = hunks.at(-1);
  const follows =
    last &&
    (marker === '+' || last.oldStart + last.oldLines === oldLine) &&
    (marker === '-' || last.newStart + last.newLines === newLine);
  const hunk = follows ? last : { oldStart: oldLine, oldLines: 0, newStart: newLine, newLines: 0, lines: [] };
  if (!follows) hunks.push(hunk);
  hunk.lines.push(marker + text);
  hunk.oldLines += Number(marker !== '+');
  hunk.newLines += Number(marker !== '-');
}

/** A line is left out only if all of it lies within an output, by the structure of the JSON, so a cell's source is always kept. */
function splitNotebook(text: string): { kept: Line[]; outputs: string } | undefined {
  if (text === '') return { kept: [], outputs: '' };
  if (tryParseJson(text) === undefined || !text.trim().includes('\n')) return undefined;
  const [kept, outputs]: [Line[], string[]] = [[], []];
  const keys: string[] = [];
  let [lastString, key] = ['', ''];
  const isInOutput = () => OUTPUT_PATHS.includes(keys.filter(Boolean).slice(0, 2).join('.'));
  for (const [index, line] of text.replace(/\n$/, '').split('\n').entries()) {
    let isOutput = isInOutput();
    // Without its escapes, each string is a plain run of characters between two quotes.
    for (const [token] of line.replace(/\\./g, '_').matchAll(/"[^"]*"|[[\]{}:,]/g)) {
      if (token === '[' || token === '{') keys.push(key);
      if (token === ']' || token === '}') keys.pop();
      key = token === ':' ? lastString : '';
      lastString = token.slice(1, -1) || ' ';
      isOutput &&= isInOutput();
    }
    if (isOutput || /^\s*"execution_count": *(\d+|null),?\s*$/.test(line)) outputs.push(isOutput ? line : '');
    else kept.push({ number: index + 1, text: line });
  }
  return { kept, outputs: outputs.join('') };
}

/** The code on a line that holds one line of a cell as a string, or undefined for any other line. */
export function codeOnLine(line = ''): string | undefined {
  const value = line.trimStart().startsWith('"') ? tryParseJson(line.trim().replace(/,$/, '')) : undefined;
  return typeof value === 'string' ? value.replace(/\n$/, '') : undefined;
}
