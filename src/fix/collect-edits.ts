// Reads what a worker changed in its snapshot, and refuses the edits that are not safe to commit.

import { lstat, readFile, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { readAttribute } from '../git/attributes.ts';
import { MODE } from '../git/blobs.ts';
import { type Git, nulSeparated } from '../git/git.ts';
import { ifMissing } from '../platform/errors.ts';
import { DIFF_LIMIT } from '../platform/run-tool.ts';
import { MASK } from '../platform/secrets.ts';
import { toRealPath, toSnapshotPath } from '../workspace/inert-names.ts';
import { isPlainFile } from '../workspace/snapshot.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Edits } from './commit.ts';

/**
 * Where the snapshot differs from the real file, as with a masked secret or a link, committing the worker's version would
 * commit that difference too. `git` runs in the run's worktree, which knows the ignore rules and the filters.
 */
export async function collectEdits(
  { snapshot, maskedPaths }: Workspace,
  checkout: string,
  git: Git,
): Promise<{ edits: Edits; refusals: string[] }> {
  const touched = await snapshot.alterations();
  const paths = touched.map((path) => `./${path}`);
  const [ignoredList = '', filters] = await Promise.all([
    git.maybe(['check-ignore', '-z', '--stdin'], { input: nulSeparated(paths) }),
    readAttribute(git, 'filter', paths),
  ]);
  const ignored = new Set(ignoredList.split('\0'));

  const edits: Edits = new Map();
  const refusals: string[] = [];
  for (const [index, snapshotPath] of touched.entries()) {
    if (ignored.has(`./${snapshotPath}`)) continue;
    const path = toRealPath(snapshotPath);
    const file = join(checkout, snapshotPath);
    const stats = await lstat(file).catch(ifMissing);
    const plain = stats?.isFile() && stats.size <= DIFF_LIMIT && (await realpath(file)) === file;
    const content = plain ? await readFile(file) : undefined;
    const reasons = {
      'coding agents obey it': toSnapshotPath(path) !== path,
      'it is a symlink or a submodule': !isPlainFile(snapshot.modes.get(path)),
      'it holds a masked secret': maskedPaths.has(path) || (content?.includes(MASK) && maskedPaths.size > 0),
      'it is too large for the snapshot': snapshot.leftOut.has(path),
      'it is under a git filter': !['unspecified', 'unset'].includes(filters[index] ?? ''),
      'it is not a plain file': (stats && !plain && !stats.isDirectory()) || /(^|\/)\.git(\/|$)|\/$/i.test(path),
    };
    const [reason] = Object.entries(reasons).find(([, applies]) => applies) ?? [];
    if (reason) refusals.push(`the edit to ${path} was refused: ${reason}`);
    else edits.set(path, stats && content ? { mode: stats.mode & 0o100 ? MODE.executable : MODE.file, content } : null);
  }
  return { edits, refusals };
}
