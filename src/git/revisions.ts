// Resolves names to commits, and answers questions about their history.

import { createHash } from 'node:crypto';
import { UsageError } from '../platform/errors.ts';
import type { Repository } from './repository.ts';

export const UNSHALLOW_HINT = 'this clone is shallow: run `git fetch --unshallow`, or check out with fetch-depth: 0';

export async function resolveCommit({ git, shallow }: Repository, revision: string): Promise<string> {
  const commit = await git.maybe(['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`]);
  if (commit && /^\w+$/.test(commit)) return commit;
  const remote = await git.maybe([
    'for-each-ref',
    '--count=1',
    '--format=%(refname:short)',
    `refs/remotes/*/${revision}`,
  ]);
  const fix = remote ? `only ${remote} exists, so name that` : shallow ? UNSHALLOW_HINT : 'check the name, or fetch it';
  throw new UsageError(`"${revision}" is not a commit here; ${fix}`);
}

/** The first parent, or null for a root commit. */
export async function parentOf(repository: Repository, commit: string): Promise<string | null> {
  // The object itself names the parent even where a shallow clone hides it.
  const parent = /^tree \w+\nparent (\w+)/.exec(await repository.git(['cat-file', 'commit', commit]))?.[1];
  return parent ? resolveCommit(repository, parent) : null;
}

export const isAncestor = async ({ git }: Repository, commit: string, of: string) =>
  (await git.maybe(['merge-base', '--is-ancestor', commit, of])) !== undefined;

/** Undefined on a detached HEAD. */
export const currentBranch = ({ git }: Repository) => git.maybe(['symbolic-ref', '--short', '-q', 'HEAD']);

/** Where `head` left the given commits. Of several, the one that it left last counts. */
export const mergeBase = ({ git }: Repository, head: string, others: string[]) =>
  git.maybe(['merge-base', head, ...others]);

/** Where `head` left `base`, which the user named. */
export async function forkPoint(repository: Repository, head: string, base: string): Promise<string> {
  const point = await mergeBase(repository, head, [await resolveCommit(repository, base)]);
  if (point) return point;
  throw noCommonHistory(repository, base);
}

export const noCommonHistory = ({ shallow }: Repository, name: string) =>
  new UsageError(`no history in common with ${name}; ${shallow ? UNSHALLOW_HINT : 'pass another --base'}`);

export const treeOf = ({ git }: Repository, commit: string) => git(['rev-parse', `${commit}^{tree}`]);

/** The id of the tree that has no files. A diff from it shows every file as added. */
export const emptyTree = (objectFormat: string) => createHash(objectFormat).update('tree 0\0').digest('hex');

/** A revision as a heading shows it. */
export const shortName = (revision: string) => revision.replace(/^refs\/heads\/|(?<=^[0-9a-f]{8})[0-9a-f]{32,}$/, '');
