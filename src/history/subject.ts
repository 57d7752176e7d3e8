// Says what a review is about, so that its dismissals, its ledger and its saved copy can be found again.

import type { PullRequest } from '../../schemas/report.ts';
import { pullRequestName } from '../forge/index.ts';
import type { Repository } from '../git/repository.ts';
import { currentBranch } from '../git/revisions.ts';

type Checkout = { folder: string; repository: Repository | undefined };

export const branchSubject = ({ commonDir }: Pick<Repository, 'commonDir'>, branch: string) => `${commonDir} ${branch}`;

/** All the worktrees of a repository share one history. Outside a repository, each folder has its own. */
export const repositoryKey = ({ folder, repository }: Checkout) => repository?.commonDir ?? folder;

/** The `subject` names a ledger: that of the pull request, or else of the current branch, or else of the folder. */
export async function subjectOf({ pullRequest, ...checkout }: Checkout & { pullRequest?: PullRequest }) {
  const repository = repositoryKey(checkout);
  if (pullRequest) return { repository, branch: null, subject: pullRequestName(pullRequest) };
  if (!checkout.repository) return { repository, branch: null, subject: checkout.folder };
  const branch = await currentBranch(checkout.repository);
  return { repository, branch: branch ?? null, subject: branchSubject(checkout.repository, branch ?? 'HEAD') };
}
