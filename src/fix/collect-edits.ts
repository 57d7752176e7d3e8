import { lstat, readFile, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { attributeOf, DIFF_LIMIT, type Git, nulSeparated } from '../git/git.ts';
import { ifMissing } from '../platform/errors.ts';
import { MASK } from '../platform/secrets.ts';
import { toRealPath, toSnapshotPath } from '../workspace/inert-names.ts';
import { isPlainFile, type Snapshot } from '../workspace/snapshot.ts';
import type { Edits } from './worktree.ts';

export type Field = {
  snapshot: Snapshot;
  checkout: string;
  masked: ReadonlySet<string>;
  /** In the run's worktree. */
  git: Git;
};

/** The worker's own edits. Where the snapshot differs from the real file, an edit would commit that difference too. */
export async function harvest({
  snapshot,
  checkout,
  masked,
  git,
}: Field): Promise<{ edits: Edits; refusals: string[] }> {
  const touched = await snapshot.alterations();
  const paths = touched.map((path) => `./${path}`);
  const [ignored, filters] = await Promise.all([
    git
      .maybe(['check-ignore', '-z', '--stdin'], { input: nulSeparated(paths) })
      .then((listed = '') => new Set(listed.split('\0'))),
    attributeOf(git, 'filter', paths),
  ]);

  const [edits, refusals]: [Edits, string[]] = [new Map(), []];
  for (const [index, seen] of touched.entries()) {
    if (ignored.has(`./${seen}`)) continue;
    const [path, file] = [toRealPath(seen), join(checkout, seen)];
    const stats = await lstat(file).catch(ifMissing);
    const plain = stats?.isFile() && stats.size <= DIFF_LIMIT && (await realpath(file)) === file;
    const content = plain ? await readFile(file) : undefined;
    const objections = {
      'coding agents obey it': toSnapshotPath(path) !== path,
      'it is a symlink or a submodule': !isPlainFile(snapshot.modes.get(path)),
      'it holds a masked secret': masked.has(path) || (content?.includes(MASK) && masked.size > 0),
      'it is under a git filter': !['unspecified', 'unset'].includes(filters[index] ?? ''),
      'it is not a plain file': (stats && !plain && !stats.isDirectory()) || /(^|\/)\.git(\/|$)|\/$/i.test(path),
    };
    const objection = Object.entries(objections).find(([, applies]) => applies)?.[0];
    if (objection) refusals.push(`the edit to ${path} was refused: ${objection}`);
    else edits.set(path, stats && content ? { mode: stats.mode & 0o100 ? '100755' : '100644', content } : null);
  }
  return { edits, refusals };
}
