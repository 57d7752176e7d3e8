// Checks out the tree under review as plain files in the scratch repository, and can tell later what was changed there.

import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import type { Change, ChangedFile, Overlay } from '../change/change.ts';
import { MODE } from '../git/blobs.ts';
import { type Git, nulSeparated } from '../git/git.ts';
import { explainMissingObjects } from '../git/scratch.ts';
import { splitArgs } from '../platform/args.ts';
import { UsageError } from '../platform/errors.ts';
import { writeFiles } from '../platform/files.ts';
import { unique } from '../platform/lists.ts';
import { decode, MB } from '../platform/read-text.ts';
import { firstLine } from '../platform/text.ts';
import { toSnapshotPath } from './inert-names.ts';

/** A changed file has to be scanned for secrets before a reviewer may read it. One larger than this is left out instead. */
const MAX_FILE_BYTES = 4 * MB;

/** Paths are those of the repository, without the suffix that some files have on disk, unless a comment says otherwise. */
export type Snapshot = {
  /** Each path's mode in git. */
  modes: ReadonlyMap<string, string>;
  /** The changed files that are too large to be in the snapshot. */
  leftOut: ReadonlySet<string>;
  /** Returns undefined for a file that is missing or too large. */
  read(path: string): string | undefined;
  /** Replaces files, or deletes those that are null. `alterations` does not list these. */
  write(files: Overlay): Promise<void>;
  /** What anyone else has changed, added or deleted, by its path in the snapshot. */
  alterations(): Promise<string[]>;
};

export async function takeSnapshot({ scratch, tree, overlay = new Map(), files }: Change): Promise<Snapshot> {
  const { git, checkout } = scratch;
  const isTooLarge = ({ path, size }: ChangedFile) =>
    Math.max(size, Buffer.byteLength(overlay.get(path) ?? '')) > MAX_FILE_BYTES;
  const leftOut = new Set(files.filter(isTooLarge).map(({ path }) => path));
  const modes = tree ? await checkOutTree(git, tree, leftOut) : new Map<string, string>();

  const write: Snapshot['write'] = async (texts) => {
    const updateIndex = async (flags: string, paths: string[]) => {
      if (paths.length > 0)
        await git(splitArgs(`update-index ${flags} -z --stdin`), { input: nulSeparated(paths.map(toSnapshotPath)) });
    };
    const remove = (path: string) => rm(join(checkout, toSnapshotPath(path)), { recursive: true, force: true });
    // Deletions go first, so that a folder can take the place of a file, or a file that of a folder.
    const deleted = [...texts.keys()].filter((path) => texts.get(path) === null && modes.delete(path));
    for (const path of deleted) await remove(path);
    await updateIndex('--force-remove', deleted);
    const written = [...texts].filter((entry): entry is [string, string] => entry[1] !== null);
    for (const [path, content] of written) {
      if (!modes.has(path)) await remove(path);
      await writeFiles(checkout, { [toSnapshotPath(path)]: content });
      modes.set(path, modes.get(path) ?? MODE.file);
    }
    await updateIndex(
      '--add --replace',
      written.map(([path]) => path),
    );
  };
  await write(new Map([...overlay].filter(([path]) => !leftOut.has(path))));

  // The report needs this after an interrupt too, so the abort signal does not apply.
  const listAltered = async () =>
    unique(await git.list(splitArgs('ls-files -z --modified --others'), { signal: undefined }));
  // Two files whose names differ only in letter case become one on such a disk, and that is no reviewer's doing.
  const alteredByDisk = new Set(scratch.ignoresCase ? await listAltered() : []);
  return {
    modes,
    leftOut,
    write,
    read: (path) => (modes.has(path) ? readPlainFile(join(checkout, toSnapshotPath(path))) : undefined),
    alterations: async () => (await listAltered()).filter((path) => !alteredByDisk.has(path)),
  };
}

/** Returns undefined for a file that is missing or too large, and for a link or anything else that is no plain file. */
export function readPlainFile(file: string): string | undefined {
  const stats = existsSync(file) && lstatSync(file);
  return stats && stats.isFile() && stats.size <= MAX_FILE_BYTES ? decode(readFileSync(file)) : undefined;
}

export const isPlainFile = (mode: string | undefined) => mode !== MODE.link && mode !== MODE.submodule;

/** Files are renamed and links become plain files in the index, so no instruction file or link is ever on disk. */
async function checkOutTree(git: Git, tree: string, leftOut: ReadonlySet<string>): Promise<Map<string, string>> {
  const modes = new Map<string, string>();
  const entries = (await git.list(['ls-tree', '-r', '-z', tree]).catch(explainMissingObjects)).flatMap((entry) => {
    const tab = entry.indexOf('\t');
    const [mode, path] = [entry.slice(0, 6), entry.slice(tab + 1)];
    if (leftOut.has(path)) return [];
    modes.set(path, mode);
    return `${mode === MODE.link ? MODE.file : mode}${entry.slice(6, tab)}\t${toSnapshotPath(path)}`;
  });
  const { stderr } = await git.raw(['update-index', '-z', '--index-info'], { input: nulSeparated(entries) });
  // Git passes over a path such as `../x` or `.git/config`, which only a crafted tree holds, and exits 0.
  if (stderr) throw new UsageError(`the tree cannot be checked out safely: ${firstLine(stderr)}`);
  const workers = `checkout.workers=${Math.min(4, availableParallelism())}`;
  await git(['-c', workers, ...splitArgs('checkout-index --all --force --index')]).catch(explainMissingObjects);
  return modes;
}
