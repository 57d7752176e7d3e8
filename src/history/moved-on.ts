// Tells whether the code in a checkout is still what a saved review saw.

import type { Report } from '../../schemas/report.ts';
import { hasUncommittedWork, type Repository } from '../git/repository.ts';
import { currentBranch } from '../git/revisions.ts';
import type { Context } from '../platform/context.ts';
import type { SavedReview } from './saved-reviews.ts';

/** Returns the difference in words, or undefined if there is none. A pull request or a patch is not the checkout's code. */
export async function howCodeMovedOn(
  review: SavedReview,
  change: Report['change'],
  repository: Repository,
  context: Context,
): Promise<string | undefined> {
  if (!change || change.pull_request || repository.commonDir !== review.repository) return undefined;
  const { target } = review;
  if (target === 'worktree' || target === 'staged') {
    const { loadChange } = await import('../change/load.ts');
    const options = { target, base: change.base ?? undefined, repoDir: repository.root, allowTrackerCheckout: true };
    const now = await loadChange(options, {}, context).catch(() => undefined);
    return now?.change.digest === change.digest
      ? undefined
      : `the ${target === 'staged' ? 'staged' : 'uncommitted'} work is no longer what it saw`;
  }
  if (change.head === null || change.head !== review.head) return undefined;
  if (repository.head === change.head)
    return (await hasUncommittedWork(repository)) ? 'there is uncommitted work that it did not see' : undefined;
  const branch = await currentBranch(repository);
  const [then, now] = [
    `${review.branch ?? 'HEAD'} at ${change.head.slice(0, 8)}`,
    `${branch ?? 'HEAD'} at ${repository.head?.slice(0, 8)}`,
  ];
  return `it saw ${then}, and you now have ${now}`;
}
