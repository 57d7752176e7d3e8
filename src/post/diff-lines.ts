// Finds a finding's line in the forge's own diff. Gitea accepts a comment on any line, and a saved report may be older
// than the pull request, so a line counts only if the diff shows the finding's code there.

import type { Finding } from '../../schemas/report.ts';
import type { Hunk } from '../change/change.ts';
import { parseHunks } from '../change/parse-diff.ts';
import { normalizeCode } from '../findings/code-view.ts';
import type { ForgeFileDiff, Position } from '../forge/forge.ts';
import { MASK } from '../platform/secrets.ts';

type DiffLine = Position & { text: string };

/** A file whose lines the forge does not show has no hunks. */
export type DiffFile = { path: string; oldPath: string; hunks: DiffLine[][] };

/** A line, and the hunk that it is in. */
export type FoundLine = { line: DiffLine; hunk: DiffLine[] };

export const numberLines = (files: ForgeFileDiff[]): DiffFile[] =>
  files.map(({ path, oldPath, patch }) => ({
    path,
    oldPath,
    hunks: tryParseHunks(patch).map(({ oldStart, newStart, lines }) => {
      let [oldLine, newLine] = [oldStart, newStart];
      // A backslash starts git's remark that a file does not end in a newline.
      return lines
        .filter((line) => line[0] !== '\\')
        .map((line) => ({
          path,
          oldPath,
          oldLine: line[0] === '+' ? null : oldLine++,
          newLine: line[0] === '-' ? null : newLine++,
          text: line.slice(1).replace(/\r$/, ''),
        }));
    }),
  }));

/** A forge may cut a long patch short, or put a sentence in its place. */
function tryParseHunks(patch: string): Hunk[] {
  try {
    return patch.startsWith('@@') ? parseHunks(patch) : [];
  } catch {
    return [];
  }
}

export function findLine(diff: DiffFile[], { file, line: number, side, excerpt }: Finding): FoundLine | undefined {
  const code = number === null ? undefined : excerpt?.lines[number - excerpt.start];
  if (code === undefined) return undefined;
  const files = diff.filter(({ path, oldPath }) => path === file || (side === 'old' && oldPath === file));
  for (const hunk of files.flatMap(({ hunks }) => hunks)) {
    const line = hunk.find(({ oldLine, newLine }) => (side === 'old' ? oldLine : newLine) === number);
    if (line && isSameCode(code, line.text)) return { line, hunk };
  }
  return undefined;
}

/** A report's copy of a line may be cut short or have a secret masked, and then only its start can be compared. */
function isSameCode(inReport: string, inDiff: string): boolean {
  const [start = ''] = inReport.replace(/…$/, MASK).split(MASK);
  return start === inReport
    ? normalizeCode(inDiff) === normalizeCode(inReport)
    : normalizeCode(inDiff).startsWith(normalizeCode(start));
}
