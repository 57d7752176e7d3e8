// Shows each edit with the whole function around it, as far as a brief has room for that.
import type { ChangedFile } from '../change/change.ts';
import { sum } from '../platform/lists.ts';
import { KB } from '../platform/read-text.ts';
import { fileBytes } from './diff-text.ts';

// Where git finds no start of a function, it shows the whole class or file, which is seldom worth this much.
const MAX_GROWTH = 16 * KB;

/** The files that grow least go first. If the diff is already more than `room`, none grows. */
export function withWholeFunctions(files: ChangedFile[], room: number): ChangedFile[] {
  const candidates = files.flatMap((file) => {
    const wide = file.wideHunks && { ...file, hunks: file.wideHunks };
    return wide ? [{ file, wide, growth: fileBytes(wide) - fileBytes(file) }] : [];
  });
  if (candidates.length === 0) return files;
  let spare = room - sum(files.filter(({ kind }) => kind !== 'excluded').map(fileBytes));
  const widened = new Map<ChangedFile, ChangedFile>();
  for (const { file, wide, growth } of candidates.sort((a, b) => a.growth - b.growth)) {
    if (growth > Math.min(spare, MAX_GROWTH)) break;
    widened.set(file, wide);
    spare -= growth;
  }
  return files.map((file) => widened.get(file) ?? file);
}
