// Makes commits in the user's repository through a temporary index, so that no branch, index or file of theirs changes.

import { join } from 'node:path';
import { nulSeparated } from '../git/git.ts';
import { copyIndex, type Repository } from '../git/repository.ts';
import { treeOf } from '../git/revisions.ts';
import { splitArgs } from '../platform/args.ts';
import type { Env } from '../platform/env.ts';

/** The new mode and content of each edited file, or null for a deleted one. */
export type Edits = Map<string, { mode: string; content: Buffer } | null>;

/** Returns the new commit, or `parent` if the edits change nothing. */
export async function commitEdits(
  repository: Repository,
  parent: string,
  edits: Edits,
  message: string,
  tempFolder: string,
): Promise<string> {
  const { git } = repository;
  const env = { GIT_INDEX_FILE: join(tempFolder, 'commit-index') };
  const entries: string[] = [];
  for (const [path, edit] of edits) {
    // Deletions go first, so that a folder can take the place of a file.
    if (!edit) entries.unshift(`0 ${'0'.repeat(parent.length)}\t${path}`);
    else
      entries.push(
        `${edit.mode} ${await git(splitArgs('hash-object -w --no-filters --stdin'), { input: edit.content })}\t${path}`,
      );
  }
  await git(['read-tree', parent], { env });
  await git(['update-index', '-z', '--index-info'], { env, input: nulSeparated(entries) });
  return commitIndex(repository, parent, env, message);
}

/** Commits everything in a working tree that is not ignored. Returns `parent` if nothing there differs from it. */
export async function commitWorkingTree(repository: Repository, parent: string, tempFolder: string): Promise<string> {
  const env = { GIT_INDEX_FILE: join(tempFolder, 'commit-index') };
  await copyIndex(repository, env.GIT_INDEX_FILE);
  await repository.git(['add', '--all'], { env });
  return commitIndex(repository, parent, env, 'Add uncommitted work');
}

/** Commits the index that `env` names. Returns `parent` if that changes nothing. */
export async function commitIndex(repository: Repository, parent: string, env: Env, message: string): Promise<string> {
  const { git } = repository;
  const tree = await git(['write-tree'], { env });
  if (tree === (await treeOf(repository, parent))) return parent;
  const identity = (await git.maybe(['var', 'GIT_COMMITTER_IDENT']))
    ? []
    : ['-c', 'user.name=adversarial-review', '-c', 'user.email=adversarial-review@invalid'];
  return git([...identity, 'commit-tree', '--no-gpg-sign', '-p', parent, tree], { input: `${message}\n` });
}
