import { lstatSync, readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import type { Change } from '../change/change.ts';
import { DIFF_LIMIT, nulSeparated } from '../git/git.ts';
import { explainMissingObjects, type Workspace } from '../git/scratch.ts';
import { UsageError } from '../platform/errors.ts';
import { unique } from '../platform/lists.ts';
import { decode } from '../platform/read-text.ts';
import { writeFiles } from '../platform/temp-folder.ts';
import { firstLine } from '../platform/text.ts';
import { toSnapshotPath } from './inert-names.ts';

const [FILE, SYMLINK, SUBMODULE] = ['100644', '120000', '160000'];

/** The tree under review, as plain files. All paths here are the real ones unless said otherwise. */
export type Snapshot = {
  /** Each path's mode in git. */
  modes: ReadonlyMap<string, string>;
  read(path: string): string | undefined;
  /** Replaces files, or with null deletes them. That is no alteration. */
  write(files: ReadonlyMap<string, string | null>): Promise<void>;
  /** What anyone else has changed, added or deleted, by its path in the snapshot. */
  alterations(): Promise<string[]>;
};

export async function takeSnapshot(workspace: Workspace, change: Change): Promise<Snapshot> {
  const { git, checkout } = workspace;
  const modes = change.tree ? await checkOut(workspace, change.tree) : new Map<string, string>();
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
    // This must work after an interrupt too.
    alterations: async () =>
      unique(await git.list(['ls-files', '-z', '--modified', '--others'], { signal: undefined })),
  };
  await snapshot.write(change.overlay ?? new Map());
  return snapshot;
}

export const isPlainFile = (mode: string | undefined) => mode !== SYMLINK && mode !== SUBMODULE;

/** Renames and flattens in the index, so that no live instruction file or symlink is ever on disk. */
async function checkOut({ git }: Workspace, tree: string): Promise<Map<string, string>> {
  const modes = new Map<string, string>();
  const entries = (await git.list(['ls-tree', '-r', '-z', tree]).catch(explainMissingObjects)).map((entry) => {
    const tab = entry.indexOf('\t');
    const [mode, path] = [entry.slice(0, 6), entry.slice(tab + 1)];
    modes.set(path, mode);
    return `${mode === SYMLINK ? FILE : mode}${entry.slice(6, tab)}\t${toSnapshotPath(path)}`;
  });
  const { stderr } = await git.attempt(['update-index', '-z', '--index-info'], { input: nulSeparated(entries) });
  // Git passes over a path such as `../x` or `.git/config`, which only a crafted tree holds, and exits 0.
  if (stderr) throw new UsageError(`the tree cannot be checked out safely: ${firstLine(stderr)}`);
  await git([
    '-c',
    `checkout.workers=${Math.min(4, availableParallelism())}`,
    'checkout-index',
    '--all',
    '--force',
    '--index',
  ]).catch(explainMissingObjects);
  return modes;
}
