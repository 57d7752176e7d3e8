// Makes and resets the branch and git worktree of a `fix` or `build` run. Each operation can be repeated after a kill.

import { existsSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { splitArgs } from '../../backends/args.ts';
import type { FixRun } from '../../schemas/fix-run.ts';
import { createGit, withoutHookVariables } from '../git/git.ts';
import type { Repository } from '../git/repository.ts';
import { isAncestor } from '../git/revisions.ts';
import type { Context } from '../platform/context.ts';
import { UsageError } from '../platform/errors.ts';

export const worktreeGit = (run: FixRun, context: Context) =>
  createGit({ ...context, cwd: run.worktree, env: withoutHookVariables(context.env) });

export async function createWorktree({ worktree, branch, head }: FixRun, { git }: Repository): Promise<void> {
  await git.maybe(['worktree', 'remove', '--force', '--force', worktree]);
  await rm(worktree, { recursive: true, force: true });
  await mkdir(dirname(worktree), { recursive: true, mode: 0o700 });
  await git(['worktree', 'add', '--quiet', '--force', '--force', '-B', branch, worktree, head]);
}

/** Brings the branch and the worktree to the run's head, whatever a test command or a kill left there. */
export async function resetWorktree(run: FixRun, repository: Repository, context: Context): Promise<void> {
  if (!existsSync(run.worktree)) return createWorktree(run, repository);
  const git = worktreeGit(run, context);
  await rm(await git(splitArgs('rev-parse --path-format=absolute --git-path index.lock')), { force: true });
  await git(['checkout', '--quiet', '--force', '-B', run.branch, run.head]);
}

/** The tip of the branch, if a person has moved it since the run stopped. */
export async function findMovedTip(run: FixRun, repository: Repository, context: Context): Promise<string | undefined> {
  const waitedForPerson = run.ladder.step === 'gate' || run.paused !== null;
  const status = () => worktreeGit(run, context)(splitArgs('status --porcelain --untracked-files=no'));
  if (waitedForPerson && existsSync(run.worktree) && (await status())) {
    throw new UsageError(`${run.worktree} has uncommitted edits; commit or discard them, then resume`);
  }
  const tip = await repository.git.maybe(['rev-parse', '--verify', '--quiet', `refs/heads/${run.branch}`]);
  if (waitedForPerson) return tip === run.head ? undefined : tip;
  // After a kill, the branch may only be lagging behind the run's head.
  return tip && (await isAncestor(repository, tip, run.head)) ? undefined : tip;
}

export const untrackedFiles = async (run: FixRun, context: Context) =>
  existsSync(run.worktree)
    ? worktreeGit(run, context).list(splitArgs('ls-files -z --others --exclude-standard --directory'))
    : [];
