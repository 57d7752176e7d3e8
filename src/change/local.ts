import { type Repository, requireRepository } from '../git/repository.ts';
import { commitOf, forkPoint, isAncestor, parentOf } from '../git/revisions.ts';
import { UsageError } from '../platform/errors.ts';
import type { Change, Source } from './change.ts';
import { diffTrees, withhold } from './parse-diff.ts';
import { capture, ENCRYPTED, hasUncommittedWork } from './uncommitted.ts';

export async function branchChange(source: Source, base: string | undefined): Promise<Change> {
  const repository = requireRepository(source.repository, source.repoDir);
  const { head } = repository;
  if (!head) throw new UsageError('there are no commits yet; use --target worktree');
  const [change, dirty] = await Promise.all([
    forkPoint(repository, head, base).then((point) => between(repository, source, point, head)),
    hasUncommittedWork(repository),
  ]);
  if (dirty) source.warnings.push('uncommitted work is left out; use --target worktree to include it');
  return change;
}

export async function uncommittedChange(source: Source, what: 'staged' | 'worktree', base?: string): Promise<Change> {
  const repository = requireRepository(source.repository, source.repoDir);
  const { head } = repository;
  const from =
    what === 'staged' || (!head && base === undefined) ? head : await forkPoint(repository, head ?? 'HEAD', base);
  const { tree, withheld } = await capture(repository, source, what);
  return {
    files: withhold(await diffTrees(source.workspace, from, tree), withheld, ENCRYPTED),
    base: from,
    head: null,
    tree,
  };
}

export async function commitChange(source: Source, revision: string): Promise<Change> {
  const repository = requireRepository(source.repository, source.repoDir);
  const head = await commitOf(repository, revision);
  return between(repository, source, await parentOf(repository, head), head);
}

/** The commits that `git log A..B` lists, so what A gained meanwhile is not shown as undone. */
export async function rangeChange(source: Source, from: string, to: string): Promise<Change> {
  const repository = requireRepository(source.repository, source.repoDir);
  const head = await commitOf(repository, to || 'HEAD');
  return between(repository, source, await forkPoint(repository, head, from || 'HEAD'), head);
}

async function between(repository: Repository, source: Source, base: string | null, head: string): Promise<Change> {
  const files = await diffTrees(source.workspace, base, head);
  return {
    files,
    base,
    head,
    tree: head,
    async since(commit) {
      return (await isAncestor(repository, commit, head)) ? diffTrees(source.workspace, commit, head) : undefined;
    },
  };
}
