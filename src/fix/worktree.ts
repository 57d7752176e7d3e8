// The run's own branch and worktree. Each operation can be repeated after a kill.

import { existsSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Env } from '../../backends/backend.ts';
import { copyIndex } from '../change/uncommitted.ts';
import { gitIn, nulSeparated, outsideHooks } from '../git/git.ts';
import type { Repository } from '../git/repository.ts';
import { isAncestor } from '../git/revisions.ts';
import { UsageError } from '../platform/errors.ts';
import type { Context } from './step.ts';

/** A file's new mode and content, or null for its deletion. */
export type Edits = Map<string, { mode: string; content: Buffer } | null>;

export const worktreeGit = ({ loop, env, signal }: Context) =>
  gitIn({ cwd: loop.worktree, env: outsideHooks(env), signal });

export async function checkOut({ repository: { git }, loop }: Context): Promise<void> {
  await git.maybe(['worktree', 'remove', '--force', '--force', loop.worktree]);
  await rm(loop.worktree, { recursive: true, force: true });
  await mkdir(dirname(loop.worktree), { recursive: true, mode: 0o700 });
  await git(['worktree', 'add', '--quiet', '--force', '--force', '-B', loop.branch, loop.worktree, loop.head]);
}

/** Brings the branch and the worktree to the run's head, whatever a test command or a kill left there. */
export async function sync(context: Context): Promise<void> {
  const git = worktreeGit(context);
  await rm(await git(['rev-parse', '--path-format=absolute', '--git-path', 'index.lock']), { force: true });
  await git(['checkout', '--quiet', '--force', '-B', context.loop.branch, context.loop.head]);
}

/** The tip of the branch, if a person has moved it since the run stopped. After a kill, it may just lag behind. */
export async function ownCommits(context: Context, waited: boolean): Promise<string | undefined> {
  const { repository, loop } = context;
  if (
    waited &&
    existsSync(loop.worktree) &&
    (await worktreeGit(context)(['status', '--porcelain', '--untracked-files=no']))
  ) {
    throw new UsageError(`${loop.worktree} has uncommitted edits; commit or discard them, then resume`);
  }
  const tip = await repository.git.maybe(['rev-parse', '--verify', '--quiet', `refs/heads/${loop.branch}`]);
  if (waited) return tip === loop.head ? undefined : tip;
  const behind = tip && (await isAncestor(repository, tip, loop.head));
  return behind ? undefined : tip;
}

export const untrackedIn = async (context: Context) =>
  existsSync(context.loop.worktree)
    ? worktreeGit(context).list(['ls-files', '-z', '--others', '--exclude-standard', '--directory'])
    : [];

export const treeOf = ({ git }: Repository, commit: string) => git(['rev-parse', `${commit}^{tree}`]);

/** Commits the edits on top of `parent`, moving no branch. With no edit that changes anything, gives `parent`. */
export async function commitEdits(
  repository: Repository,
  parent: string,
  edits: Edits,
  message: string,
  scratch: string,
): Promise<string> {
  const { git } = repository;
  const env = { GIT_INDEX_FILE: join(scratch, 'commit-index') };
  const entries: string[] = [];
  for (const [path, edit] of edits) {
    const blob = edit && (await git(['hash-object', '-w', '--no-filters', '--stdin'], { input: edit.content }));
    entries[edit ? 'push' : 'unshift'](`${edit?.mode ?? 0} ${blob ?? '0'.repeat(parent.length)}\t${path}`);
  }
  await git(['read-tree', parent], { env });
  await git(['update-index', '-z', '--index-info'], { env, input: nulSeparated(entries) });
  return commitIndex(repository, parent, env, message);
}

/** The user's uncommitted work as a commit on no branch. Their index and files stay as they are. */
export async function commitWorkInProgress(repository: Repository, parent: string, scratch: string): Promise<string> {
  const env = { GIT_INDEX_FILE: join(scratch, 'commit-index') };
  await copyIndex(repository, env.GIT_INDEX_FILE);
  await repository.git(['add', '--all'], { env });
  return commitIndex(repository, parent, env, 'Add uncommitted work');
}

async function commitIndex(repository: Repository, parent: string, env: Env, message: string): Promise<string> {
  const { git } = repository;
  const tree = await git(['write-tree'], { env });
  if (tree === (await treeOf(repository, parent))) return parent;
  const identity = (await git.maybe(['var', 'GIT_COMMITTER_IDENT']))
    ? []
    : ['-c', 'user.name=adversarial-review', '-c', 'user.email=adversarial-review@invalid'];
  return git([...identity, 'commit-tree', '--no-gpg-sign', '-p', parent, tree], { input: `${message}\n` });
}
