// Writes the old version of each changed file to `base/`, beside the snapshot's `checkout/`. It is worked out from the
// snapshot and the diff, so it holds nothing that those two do not, and it is masked where they are.

import { lstatSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type ChangedFile, linesOnSide } from '../change/change.ts';
import type { ScratchRepository } from '../git/scratch.ts';
import { errorCode } from '../platform/errors.ts';
import { staysInTree } from '../platform/files.ts';
import { unique } from '../platform/lists.ts';
import { MB } from '../platform/read-text.ts';
import { toSnapshotPath } from './inert-names.ts';
import type { Snapshot } from './snapshot.ts';

export type OldVersions = {
  /** What anyone has changed, added or deleted in the folder since it was written. */
  alterations(): Promise<string[]>;
};

const MAX_TOTAL_BYTES = 50 * MB;

export function writeOldVersions(
  { checkout }: ScratchRepository,
  snapshot: Snapshot,
  files: ChangedFile[],
): OldVersions {
  const folder = join(dirname(checkout), 'base');
  mkdirSync(folder, { recursive: true });
  let left = MAX_TOTAL_BYTES;
  for (const file of files) {
    const text = left > 0 && staysInTree(file.oldPath) ? oldTextOf(file, snapshot) : undefined;
    if (text === undefined) continue;
    left -= text.length;
    const path = join(folder, toSnapshotPath(file.oldPath));
    try {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text);
    } catch (error) {
      // A patch can name a path that no disk can hold. Its diff is still reviewed.
      if (!['EEXIST', 'EISDIR', 'ENOTDIR', 'ENAMETOOLONG'].includes(errorCode(error) ?? '')) throw error;
    }
  }
  const written = stampsIn(folder);
  return {
    async alterations() {
      const now = stampsIn(folder);
      const paths = unique([...written.keys(), ...now.keys()]);
      return paths.filter((path) => written.get(path) !== now.get(path)).map((path) => `../base/${path}`);
    },
  };
}

/** The time of a file's last change cannot be set back, unlike that of its last modification. */
function stampsIn(folder: string): Map<string, string> {
  const stamps = new Map<string, string>();
  for (const path of readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
    const stats = lstatSync(join(folder, path));
    if (!stats.isDirectory()) stamps.set(path, `${stats.size} ${stats.ctimeMs}`);
  }
  return stamps;
}

/** Undoes a file's hunks. Returns undefined if it is new, its diff was not loaded, or the hunks do not fit the snapshot. */
export function oldTextOf(file: ChangedFile, snapshot: Pick<Snapshot, 'read'>): string | undefined {
  const { path, status, kind, unread, binary, hunks } = file;
  if (status === 'added' || kind === 'excluded' || unread || binary || file.outputs) return undefined;
  const text = status === 'deleted' ? '' : snapshot.read(path);
  if (text === undefined || hunks.length === 0) return text;

  const current = text.replace(/\n$/, '').split('\n', text ? undefined : 0);
  const pieces: string[][] = [];
  let next = 0;
  for (const hunk of hunks) {
    const [before, after] = [linesOnSide([hunk], 'old'), linesOnSide([hunk], 'new')];
    const start = Math.max(0, hunk.newStart - 1);
    if (start < next || after.some((line, index) => line.text.trim() !== current[start + index]?.trim()))
      return undefined;
    pieces.push(
      current.slice(next, start),
      before.map((line) => line.text),
    );
    next = start + after.length;
  }
  // A line that starts with a backslash says that the line before it has no line end.
  const lastLines = hunks.at(-1)?.lines ?? [];
  const lacksLineEnd =
    next < current.length
      ? !text.endsWith('\n')
      : lastLines.some((line, index) => line[0] === '\\' && lastLines[index - 1]?.[0] !== '+');
  return [...pieces.flat(), ...current.slice(next), ...(lacksLineEnd ? [] : [''])].join('\n');
}
