// Turns a hunk of a diff, or the excerpts of findings, into numbered rows of code.

import type { Finding } from '../../../../../schemas/report.ts';
import type { SavedDiff } from '../../../../../schemas/saved-review.ts';

export type Side = Finding['side'];

/** `old` and `new` are its line numbers. A `remark` is git's, about a missing line end. */
export type Row = { kind: 'context' | 'added' | 'removed' | 'remark'; text: string; old?: number; new?: number };

/** Rows that follow each other in a file. `start` orders the blocks of one file. */
export type Block = { heading: string; start: number; rows: Row[] };

type Hunk = SavedDiff['files'][number]['hunks'][number];

/** A longer line, such as one of minified code, is cut and has no colours. */
export const MAX_LINE_LENGTH = 1000;

const KINDS: Record<string, Row['kind']> = { '+': 'added', '-': 'removed', '\\': 'remark' };

export const rowOfDiffLine = (line: string): Row => ({
  kind: KINDS[line.charAt(0)] ?? 'context',
  text: line.slice(1).replace(/\r$/, ''),
});

export function numberRows({ oldStart, newStart, lines }: Hunk): Row[] {
  const next = { old: oldStart, new: newStart };
  return lines.map((line) => {
    const { kind, text } = rowOfDiffLine(line);
    return {
      kind,
      text,
      old: kind === 'context' || kind === 'removed' ? next.old++ : undefined,
      new: kind === 'context' || kind === 'added' ? next.new++ : undefined,
    };
  });
}

export function blockOfHunk(hunk: Hunk): Block {
  const rows = numberRows(hunk);
  const count = (side: Side) => rows.filter((row) => row[side] !== undefined).length;
  const range = `@@ -${hunk.oldStart},${count('old')} +${hunk.newStart},${count('new')} @@`;
  return { heading: hunk.heading ? `${range} ${hunk.heading}` : range, start: hunk.newStart, rows };
}

/** Excerpts that overlap are joined, so that no line shows twice. `rows` has the row that each finding is about. */
export function joinExcerpts(findings: Finding[], heading: string): { blocks: Block[]; rows: Map<Finding, Row> } {
  const blocks: Block[] = [];
  const rows = new Map<Finding, Row>();
  const latest: Partial<Record<Side, Block>> = {};
  for (const finding of findings.toSorted((a, b) => (a.excerpt?.start ?? 0) - (b.excerpt?.start ?? 0))) {
    const { excerpt, side, line } = finding;
    if (!excerpt?.lines.length) continue;
    const { start, lines } = excerpt;
    let block = latest[side];
    if (!block || !continues(block, excerpt)) {
      block = { heading: side === 'old' ? `${heading}, from the old version` : heading, start, rows: [] };
      latest[side] = block;
      blocks.push(block);
    }
    const offset = start - block.start;
    for (const [index, text] of lines.entries()) {
      block.rows[offset + index] ??= { kind: 'context', text, [side]: start + index };
    }
    const row = line === null ? undefined : block.rows[line - block.start];
    if (row) rows.set(finding, row);
  }
  return { blocks, rows };
}

/** Whether an excerpt starts in a block or right after it, and agrees with it on the lines that they share. */
function continues(block: Block, { start, lines }: NonNullable<Finding['excerpt']>): boolean {
  const offset = start - block.start;
  return (
    offset <= block.rows.length && lines.every((text, index) => (block.rows[offset + index]?.text ?? text) === text)
  );
}
