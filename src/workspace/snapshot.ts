// Checks out the tree under review as plain files in the scratch repository, and can tell later what was changed there.

import { lstatSync, readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { splitArgs } from '../../backends/args.ts';
import type { Change } from '../change/change.ts';
import { type Git, nulSeparated } from '../git/git.ts';
import { explainMissingObjects } from '../git/scratch.ts';
import { UsageError } from '../platform/errors.ts';
import { writeFiles } from '../platform/files.ts';
import { unique } from '../platform/lists.ts';
import { decode } from '../platform/read-text.ts';
import { DIFF_LIMIT } from '../platform/run-tool.ts';
import { firstLine } from '../platform/text.ts';
import { toSnapshotPath } from './inert-names.ts';

const [FILE, SYMLINK, SUBMODULE] = ['100644', '120000', '160000'];

/** Paths are those of the repository, without the suffix that some files have on disk, unless a comment says otherwise. */
export type Snapshot = {
  /** Each path's mode in git. */
  modes: ReadonlyMap<string, string>;
  read(path: string): string | undefined;
  /** Replaces files, or deletes those that are null. `alterations` does not list these. */
  write(files: ReadonlyMap<string, string | null>): Promise<void>;
  /** What anyone else has changed, added or deleted, by its path in the snapshot. */
  alterations(): Promise<string[]>;
};

export async function takeSnapshot({ scratch, tree, overlay }: Change): Promise<Snapshot> {
  const { git, checkout } = scratch;
  const modes = tree ? await checkOut(git, tree) : new Map<string, string>();
  const snapshot: Snapshot = {
    modes,
    read(path) {
      if (!modes.has(path)) return undefined;
      const file = join(checkout, toSnapshotPath(path));
      const stats = lstatSync(file, { throwIfNoEntry: false });
      return stats?.isFile() && stats.size <= DIFF_LIMIT ? decode(readFileSync(file)) : undefined;
    },
    async write(files) {
      if (files.size === 0) return;
      for (const [path, content] of files) {
        if (content !== null) await writeFiles(checkout, { [toSnapshotPath(path)]: content });
        else if (modes.has(path)) await rm(join(checkout, toSnapshotPath(path)), { recursive: true, force: true });
        if (content === null) modes.delete(path);
        else modes.set(path, modes.get(path) ?? FILE);
      }
      const input = nulSeparated([...files.keys()].map(toSnapshotPath));
      await git(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], { input });
    },
    // The report needs this after an interrupt too, so the abort signal does not apply.
    alterations: async () =>
      unique(await git.list(['ls-files', '-z', '--modified', '--others'], { signal: undefined })),
  };
  await snapshot.write(overlay ?? new Map());
  return snapshot;
}

export const isPlainFile = (mode: string | undefined) => mode !== SYMLINK && mode !== SUBMODULE;

/** Files are renamed and links become plain files in the index, so no instruction file or link is ever on disk. */
async function checkOut(git: Git, tree: string): Promise<Map<string, string>> {
  const modes = new Map<string, string>();
  const entries = (await git.list(['ls-tree', '-r', '-z', tree]).catch(explainMissingObjects)).map((entry) => {
    const tab = entry.indexOf('\t');
    const [mode, path] = [entry.slice(0, 6), entry.slice(tab + 1)];
    modes.set(path, mode);
    return `${mode === SYMLINK ? FILE : mode}${entry.slice(6, tab)}\t${toSnapshotPath(path)}`;
  });
  const { stderr } = await git.raw(['update-index', '-z', '--index-info'], { input: nulSeparated(entries) });
  // Git passes over a path such as `../x` or `.git/config`, which only a crafted tree holds, and exits 0.
  if (stderr) throw new UsageError(`the tree cannot be checked out safely: ${firstLine(stderr)}`);
  const workers = `checkout.workers=${Math.min(4, availableParallelism())}`;
  await git(['-c', workers, ...splitArgs('checkout-index --all --force --index')]).catch(explainMissingObjects);
  return modes;
}
