// Makes and resets the branch and git worktree of a `fix` or `build` run. Each operation can be repeated after a kill, and
// none discards work without keeping it first.

import { existsSync, readdirSync } from 'node:fs';
import { mkdir, readFile, rm } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import type { FixRun } from '../../schemas/fix-run.ts';
import { exists } from '../git/blobs.ts';
import { findRepository, type Repository } from '../git/repository.ts';
import { isAncestor } from '../git/revisions.ts';
import { splitArgs } from '../platform/args.ts';
import type { Context } from '../platform/context.ts';
import { ifMissing, UsageError } from '../platform/errors.ts';
import { followLinks } from '../platform/files.ts';
import { commitWorkingTree } from './commit.ts';
import { commitWorkAtRisk, keepCommits, switchToKeptWork } from './keep-work.ts';

/**
 * Returns undefined if the folder is missing or empty. If it has lost its `.git` file, git would act on whichever
 * repository lies above it, so it is refused unless both it and the repository say that they belong together.
 */
export async function findWorktree(
  run: FixRun,
  repository: Repository,
  context: Context,
): Promise<Repository | undefined> {
  if (!existsSync(run.worktree) || readdirSync(run.worktree).length === 0) return undefined;
  const folder = followLinks(run.worktree).target;
  const found = await findRepository(folder, context);
  if (found?.root === folder && found.commonDir === repository.commonDir) {
    const registered = (await readFile(join(found.gitDir, 'gitdir'), 'utf8').catch(ifMissing)) ?? '';
    if (resolve(found.gitDir, registered.trim()) === join(folder, '.git')) return found;
  }
  throw new UsageError(
    `${folder} is no longer the worktree of run ${run.id}, so nothing there was touched; run \`git worktree repair\` in ${repository.root}, or move the folder away, and then \`adversarial-review resume ${run.id}\``,
  );
}

/** Brings the branch and the worktree to the run's head. Returns a note for each piece of other work that it kept. */
export async function resetWorktree(run: FixRun, repository: Repository, context: Context): Promise<string[]> {
  const { git } = repository;
  const [worktree, checkouts, tip] = await Promise.all([
    findWorktree(run, repository, context),
    listCheckouts(repository),
    branchTip(run, repository),
  ]);
  const folder = followLinks(run.worktree).target;
  const other = checkouts.find(({ path, branch }) => path !== folder && branch === `refs/heads/${run.branch}`);
  if (other && tip !== run.head) {
    throw new UsageError(
      `${run.branch} has to move, but is checked out in ${other.path}; switch to another branch there, and then \`adversarial-review resume ${run.id}\``,
    );
  }

  // A kill can leave this lock behind.
  if (worktree) await rm(`${worktree.index}.lock`, { force: true });
  const refuse = (error: unknown): never => {
    if (!(error instanceof UsageError)) throw error;
    throw new UsageError(
      `${folder} cannot be reset without risking work there (${error.message}); move that work away, and then \`adversarial-review resume ${run.id}\``,
    );
  };
  const uncommitted = worktree && (await commitWorkAtRisk(worktree, run).catch(refuse));
  const head = checkouts.find(({ path }) => path === folder)?.head;
  const notes = await keepCommits([uncommitted ?? head, tip], run, repository);
  if (worktree) {
    if (uncommitted) await switchToKeptWork(worktree, uncommitted);
    const checkout = splitArgs('checkout --quiet --no-overwrite-ignore --ignore-other-worktrees -B');
    await worktree.git([...checkout, run.branch, run.head]).catch(refuse);
  } else {
    await mkdir(dirname(folder), { recursive: true, mode: 0o700 });
    if (tip !== run.head) await git(['update-ref', `refs/heads/${run.branch}`, run.head]);
    await git([...splitArgs('worktree add --quiet --force --force'), folder, run.branch]);
  }
  return notes;
}

/** The repository's worktrees. Git remembers the HEAD of one whose folder is gone. */
async function listCheckouts({ git }: Repository) {
  return (await git(splitArgs('worktree list --porcelain'))).split('\n\n').map((record) => {
    const field = (name: string) => new RegExp(`^${name} (.*)`, 'm').exec(record)?.[1];
    const head = field('HEAD');
    return { path: field('worktree'), branch: field('branch'), head: head && exists({ id: head }) ? head : undefined };
  });
}

const branchTip = ({ branch }: FixRun, { git }: Repository) =>
  git.maybe(['rev-parse', '--verify', '--quiet', `refs/heads/${branch}`]);

/** The tip of the branch, if a person has moved it since the run stopped. */
export async function findMovedTip(run: FixRun, repository: Repository, context: Context): Promise<string | undefined> {
  const waitedForPerson = run.ladder.step === 'gate' || run.paused !== null;
  const worktree = waitedForPerson ? await findWorktree(run, repository, context) : undefined;
  if (await worktree?.git(splitArgs('status --porcelain --untracked-files=no'))) {
    throw new UsageError(`${run.worktree} has uncommitted edits; commit or discard them, then resume`);
  }
  const tip = await branchTip(run, repository);
  if (waitedForPerson) return tip === run.head ? undefined : tip;
  // After a kill, the branch may only be lagging behind the run's head.
  return tip && (await isAncestor(repository, tip, run.head)) ? undefined : tip;
}

export async function untrackedFiles(run: FixRun, repository: Repository, context: Context): Promise<string[]> {
  const worktree = await findWorktree(run, repository, context);
  return worktree?.git.list(splitArgs('ls-files -z --others --exclude-standard --directory')) ?? [];
}

/**
 * Removes both, unless a person has used them. Untracked files are mostly what the tests left, but they may be a person's,
 * so they are kept under a ref first.
 */
export async function removeBranchAndWorktree(
  run: FixRun,
  repository: Repository,
  context: Context,
): Promise<{ removed: boolean; notes: string[] }> {
  try {
    const worktree = await findWorktree(run, repository, context);
    const checkouts = (await listCheckouts(repository)).filter(({ branch }) => branch === `refs/heads/${run.branch}`);
    const others = await worktree?.git.list(splitArgs('ls-files -z --others --exclude-standard'));
    const isUnused =
      worktree?.head === run.head &&
      (await branchTip(run, repository)) === run.head &&
      checkouts.every(({ path }) => path === worktree.root) &&
      // Git lists another repository as a folder, and a commit cannot keep that.
      !others?.some((path) => path.endsWith('/'));
    if (!isUnused) return { removed: false, notes: [] };

    const leftovers = (await commitWorkAtRisk(worktree, run)) ?? run.head;
    const notes = await keepCommits([await commitWorkingTree(worktree, leftovers, worktree.gitDir)], run, repository);
    await repository.git(['worktree', 'remove', '--force', worktree.root]);
    await repository.git(['update-ref', '-d', `refs/heads/${run.branch}`, run.head]);
    return { removed: true, notes };
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return { removed: false, notes: [`the branch and its worktree were left in place: ${error.message}`] };
  }
}
