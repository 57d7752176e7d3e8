// Tells whether the user has taken the edits of a finished `fix` or `build` run.

import { existsSync } from 'node:fs';
import type { FixRun } from '../../schemas/fix-run.ts';
import { findRepository } from '../git/repository.ts';
import { isAncestor } from '../git/revisions.ts';
import type { Context } from '../platform/context.ts';

/** They were merged, or they are in the working tree, as after a squash, a rebase or a patch. */
export async function isMerged({ ladder, diffstat, root, origin, head }: FixRun, context: Context): Promise<boolean> {
  const repository = ladder.step === 'done' && diffstat && existsSync(root) && (await findRepository(root, context));
  if (!repository) return false;
  if (await isAncestor(repository, head, origin ? `refs/heads/${origin}` : 'HEAD')) return true;
  const { git } = repository;
  const { exit, stdout: patch } = await git.raw(['diff-tree', '-p', '--binary', ladder.trees[0] ?? head, head]);
  return exit === 0 && (await git.raw(['apply', '--reverse', '--check'], { input: patch })).exit === 0;
}
