// Keeps whatever a reset of a run's worktree would destroy. A person may commit or edit there at any time, and we cannot
// tell their edits from those of a test command, so both are kept, under refs/adversarial-review/kept/.

import { lstatSync, readdirSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { FixRun } from '../../schemas/fix-run.ts';
import { nulSeparated } from '../git/git.ts';
import { copyIndex, type Repository } from '../git/repository.ts';
import { splitArgs } from '../platform/args.ts';
import { UsageError } from '../platform/errors.ts';
import { unique } from '../platform/lists.ts';
import { commitIndex } from './commit.ts';

/**
 * Commits what is staged, then what is edited, together with the untracked and ignored files that a checkout of the run's
 * head would overwrite. No branch moves until `switchToKeptWork`. Returns undefined if there is nothing of the kind.
 */
export async function commitWorkAtRisk(worktree: Repository, run: FixRun): Promise<string | undefined> {
  const { git, root, head } = worktree;
  const [edited, incoming] = await Promise.all([
    git(splitArgs('status --porcelain --untracked-files=no --ignore-submodules')),
    git.list([...splitArgs('diff-index --cached -z --name-only --no-renames --diff-filter=D'), run.head]),
  ]);
  const inTheWay = unique(incoming.flatMap((path) => findObstacle(root, path) ?? []));
  if (!edited && inTheWay.length === 0) return undefined;

  const env = { GIT_INDEX_FILE: keptIndex(worktree) };
  await rm(env.GIT_INDEX_FILE, { force: true });
  await copyIndex(worktree, env.GIT_INDEX_FILE);
  const parent = head ?? run.head;
  const staged = await commitIndex(worktree, parent, env, `Keep what was staged in run ${run.id}`);
  // A tracked file may have become a folder, which the checkout would remove with all that is in it.
  const replaced = (await git.list(splitArgs('diff-files -z --name-only --diff-filter=DT'), { env })).flatMap(
    (path) => findObstacle(root, path) ?? [],
  );
  await git(['add', '--update'], { env });
  if (inTheWay.length + replaced.length > 0) {
    const add = splitArgs('--literal-pathspecs add --force --pathspec-from-file=- --pathspec-file-nul');
    await git(add, { env, input: nulSeparated([...inTheWay, ...replaced]) });
  }
  return commitIndex(worktree, staged, env, `Keep what was edited in run ${run.id}`);
}

const keptIndex = ({ gitDir }: Repository) => join(gitDir, 'kept-index');

/**
 * Makes the worktree clean by pointing its HEAD and index at what was kept. A checkout then needs no force, so git still
 * protects whatever we could not see, such as an edit that a filter or `assume-unchanged` hides.
 */
export async function switchToKeptWork(worktree: Repository, commit: string): Promise<void> {
  await worktree.git(['update-ref', '--no-deref', 'HEAD', commit]);
  await rename(keptIndex(worktree), worktree.index);
}

/**
 * Returns what writing this path would overwrite: the path itself if it exists, or a file that stands where one of its
 * folders has to be. Throws if another repository is in the way, because a commit cannot keep that.
 */
function findObstacle(root: string, path: string): string | undefined {
  const names = path.split('/');
  for (let depth = 1; depth <= names.length; depth++) {
    const start = names.slice(0, depth).join('/');
    const stats = lstatSync(join(root, start), { throwIfNoEntry: false });
    if (!stats) return undefined;
    if (!stats.isDirectory()) return start;
    const inside = readdirSync(join(root, start), { recursive: start === path, encoding: 'utf8' });
    if (inside.some((name) => basename(name) === '.git')) throw new UsageError(`${start} holds another repository`);
  }
  return path;
}

/** Gives a ref to each commit that neither the run's head nor an earlier one of them holds, and returns a note for each. */
export async function keepCommits(
  commits: (string | undefined)[],
  run: FixRun,
  repository: Repository,
): Promise<string[]> {
  const kept = [run.head];
  const notes: string[] = [];
  for (const commit of unique(commits)) {
    if (!commit || commit === run.head) continue;
    if (!(await repository.git(['rev-list', '--max-count=1', commit, '--not', ...kept]))) continue;
    const ref = `refs/adversarial-review/kept/${run.id}/${commit.slice(0, 12)}`;
    await repository.git(['update-ref', ref, commit]);
    kept.push(commit);
    notes.push(
      `the worktree had commits or edits that are not this run's; they are not on its branch, but kept in ${ref}`,
    );
  }
  return notes;
}
