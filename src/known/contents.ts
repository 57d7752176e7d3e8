// Sums up a change so briefly that the ledger can keep it, and tells from that what has been edited since.

import type { Ledger } from '../../schemas/ledger.ts';
import { type Code, hashOfLine } from '../findings/anchor.ts';
import { unique } from '../platform/lists.ts';

type Contents = Ledger['contents'][string];

const shortHash = (line: string) => hashOfLine(line).slice(0, 5);

/** For each hash of a line, how many more such lines the change adds than it removes. */
function countLines(signed: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const one of signed) counts.set(one.slice(1), (counts.get(one.slice(1)) ?? 0) + (one[0] === '+' ? 1 : -1));
  return counts;
}

const signedLines = (file: Code['files'][number] | undefined) =>
  (file?.hunks ?? []).flatMap(({ lines }) =>
    lines.filter((line) => line[0] === '+' || line[0] === '-').map((line) => `${line[0]}${shortHash(line.slice(1))}`),
  );

export const contentsOf = (files: Code['files']): Contents =>
  files.map((file) => [file.path, file.contentId ?? '', signedLines(file).join('')]);

export const contentIdsIn = (contents: Contents = []) => new Map(contents.map(([path, id]) => [path, id]));

export function changedPaths(before: Contents | undefined, code: Code): string[] {
  const ids = contentIdsIn(before);
  return unique([...ids.keys(), ...code.files.map(({ path }) => path)]).filter(
    (path) => ids.get(path) !== code.diffOf(path)?.contentId,
  );
}

/** Whether one of these lines has been added to a file, or removed from it, since `before`. */
export function isEditedSince(before: Contents | undefined, path: string, lines: string[], code: Code): boolean {
  const stored = before?.find(([other]) => other === path)?.[2] ?? '';
  const [then, now] = [countLines(stored.match(/[+-]\w+/g) ?? []), countLines(signedLines(code.diffOf(path)))];
  return lines.map(shortHash).some((hash) => (then.get(hash) ?? 0) !== (now.get(hash) ?? 0));
}
