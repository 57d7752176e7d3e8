// Loads the targets that hold uncommitted work: `staged` and `worktree`. The work becomes a git tree through a copy of
// the index, and new objects go to the scratch repository, so the user's repository is not written to.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Omission } from '../../schemas/report.ts';
import { copyIndex, filtersOff, type Repository } from '../git/repository.ts';
import type { ScratchRepository } from '../git/scratch.ts';
import { UsageError } from '../platform/errors.ts';
import { oneLine } from '../platform/text.ts';
import { findBase } from './base.ts';
import type { ResolvedTarget } from './change.ts';
import { readCommitMessages } from './commit-messages.ts';
import { diffTrees } from './diff-trees.ts';
import { withUnreadPaths } from './filtered.ts';
import { stageWorkingTree } from './stage-working-tree.ts';

export async function loadUncommitted(
  repository: Repository,
  scratch: ScratchRepository,
  target: 'staged' | 'worktree',
  { base: baseFlag, allowedFilters }: { base?: string; allowedFilters: string[] },
): Promise<ResolvedTarget> {
  const { head, git } = repository;
  const againstHead = baseFlag === undefined && (target === 'staged' || !head);
  const start = againstHead
    ? { base: head, baseName: 'HEAD', warnings: [] }
    : await findBase(repository, head ?? 'HEAD', baseFlag);

  const index = join(scratch.folder, 'captured-index');
  await copyIndex(repository, index);
  const env = {
    ...(await filtersOff(repository, allowedFilters)),
    GIT_INDEX_FILE: index,
    GIT_OBJECT_DIRECTORY: scratch.objects,
  };
  const unread =
    target === 'worktree' ? await stageWorkingTree(repository, env, allowedFilters) : new Map<string, Omission>();

  const written = await git.raw(['write-tree', '--missing-ok'], { env });
  if (written.stderr.includes('unmerged')) {
    throw new UsageError('the index has conflicts; resolve them, or use --target worktree');
  }
  if (written.exit !== 0) throw new UsageError(`cannot read the index: ${oneLine(written.stderr)}`);
  const tree = written.stdout.toString().trim();
  const merging = existsSync(join(repository.gitDir, 'MERGE_HEAD'));
  return {
    ...start,
    compared: `${target === 'staged' ? 'staged work' : 'the working tree'} against ${start.baseName}`,
    diff: withUnreadPaths(await diffTrees(scratch, start.base, tree), unread),
    commitMessages: await readCommitMessages(git, start.base, head),
    head: null,
    tree,
    warnings: merging ? [...start.warnings, { code: 'merge_in_progress' }] : start.warnings,
  };
}
