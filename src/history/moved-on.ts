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
  if (!change || change.pull_request) return undefined;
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
    return (await hasUncommittedWork(repository, 'no')) ? 'there is uncommitted work that it did not see' : undefined;
  const branch = await currentBranch(repository);
  const [then, now] = [
    `${review.branch ?? 'HEAD'} at ${change.head.slice(0, 8)}`,
    `${branch ?? 'HEAD'} at ${repository.head?.slice(0, 8)}`,
  ];
  return `it saw ${then}, and you now have ${now}`;
}

/** For a review of some paths, a patch, a pull request or another commit: what it was of, in words. */
export function describeOtherCode(
  { target, head, verdict }: SavedReview,
  change: Report['change'],
  repository: Repository,
  onBranch: SavedReview[],
): string | undefined {
  if (change?.paths) return 'it is of only some paths';
  const isPart = /^(staged|commit:|range:)/.test(target);
  if (verdict === 'nothing_to_review' && (isPart || change?.given_base)) return 'it is of an empty part of the branch';
  const whole = onBranch.find((one) => one.target === 'branch' || one.target === 'worktree');
  if (isPart && whole && !['approve', 'nothing_to_review'].includes(whole.verdict ?? ''))
    return `it is only of ${target}, and review ${whole.id} of the whole branch did not approve`;
  const isCheckout = change?.head
    ? change.head === (change.pull_request ? repository.head : head)
    : !target.startsWith('diff:');
  return isCheckout ? undefined : `it is of ${target}, which is not the code that you have checked out`;
}
