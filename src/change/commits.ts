// Loads the targets that are commits of the user's repository: `branch`, `commit:REV` and `range:A..B`.
import { hasUncommittedWork, type Repository } from '../git/repository.ts';
import {
  currentBranch,
  emptyTree,
  forkPoint,
  isAncestor,
  parentOf,
  resolveCommit,
  shortName,
} from '../git/revisions.ts';
import type { ScratchRepository } from '../git/scratch.ts';
import { UsageError } from '../platform/errors.ts';
import { findBase } from './base.ts';
import type { ResolvedTarget } from './change.ts';
import { readCommitMessages } from './commit-messages.ts';
import { diffTrees } from './diff-trees.ts';

export async function loadBranch(
  repository: Repository,
  scratch: ScratchRepository,
  base: string | undefined,
): Promise<ResolvedTarget> {
  const { head } = repository;
  if (!head) throw new UsageError('there are no commits yet; use --target worktree');
  const load = async () => {
    const start = await findBase(repository, head, base);
    const [loaded, branch] = await Promise.all([
      loadBetween(repository, scratch, start.base, head),
      currentBranch(repository),
    ]);
    return { ...loaded, ...start, compared: `${branch ?? shortName(head)} against ${start.baseName}` };
  };
  const [target, dirty] = await Promise.all([load(), hasUncommittedWork(repository)]);
  return dirty ? { ...target, warnings: [...target.warnings, { code: 'uncommitted_left_out' }] } : target;
}

export async function loadCommit(repository: Repository, scratch: ScratchRepository, revision: string) {
  const head = await resolveCommit(repository, revision);
  const base = await parentOf(repository, head);
  return {
    ...(await loadBetween(repository, scratch, base, head)),
    compared: `commit ${shortName(head)}${base ? ' against its parent' : ''}`,
  };
}

/** Compares with the merge base, so that commits which only `from` has are not shown as undone. */
export async function loadRange(repository: Repository, scratch: ScratchRepository, from: string, to: string) {
  const head = await resolveCommit(repository, to);
  const base = from === emptyTree(repository.objectFormat) ? null : await forkPoint(repository, head, from);
  return {
    ...(await loadBetween(repository, scratch, base, head)),
    compared: `${shortName(to)} against ${base ? shortName(from) : 'an empty tree'}`,
  };
}

async function loadBetween(
  repository: Repository,
  scratch: ScratchRepository,
  base: string | null,
  head: string,
): Promise<Omit<ResolvedTarget, 'compared'>> {
  const [diff, commitMessages] = await Promise.all([
    diffTrees(scratch, base, head),
    readCommitMessages(repository.git, base, head),
  ]);
  return {
    diff,
    commitMessages,
    base,
    head,
    tree: head,
    diffSince: async (commit) =>
      (await isAncestor(repository, commit, head)) ? diffTrees(scratch, commit, head) : undefined,
    warnings: [],
  };
}
