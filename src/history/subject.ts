// Names what a review is about, so that its findings and its saved copy can be found again.

import { basename } from 'node:path';
import type { PullRequest } from '../../schemas/report.ts';
import { pullRequestName } from '../forge/index.ts';
import type { Repository } from '../git/repository.ts';
import { currentBranch } from '../git/revisions.ts';

export type Checkout = { folder: string; repository: Repository | undefined };

export const FOLDER_SUBJECT = 'folder';

export const branchSubject = (branch: string) => `branch ${branch}`;

/** For a patch or another commit that was reviewed from a branch. Its findings can be dismissed, but are not the branch's. */
export const otherCodeSubject = (subject: string) => `${subject}, other code`;

/** All the worktrees of a repository share one history. Outside a repository, each folder has its own. */
export const repositoryKey = ({ folder, repository }: Checkout) => repository?.commonDir ?? folder;

/** `checkout` is the subject of what is checked out. `subject` is the same, unless there is a pull request. */
export async function subjectOf({ repository, pullRequest }: Checkout & { pullRequest?: PullRequest }) {
  const branch = (repository && (await currentBranch(repository))) ?? null;
  const checkout = repository ? branchSubject(branch ?? detachedName(repository)) : FOLDER_SUBJECT;
  return pullRequest
    ? { checkout, subject: pullRequestName(pullRequest), branch: null }
    : { checkout, subject: checkout, branch };
}

const detachedName = ({ gitDir, commonDir }: Repository) =>
  gitDir === commonDir ? 'HEAD' : `HEAD of ${basename(gitDir)}`;

/** The subjects that a branch had before it was renamed, the latest first. */
export async function formerSubjects({ git }: Repository, branch: string): Promise<string[]> {
  const log = (await git.maybe(['reflog', 'show', '--format=%gs', `refs/heads/${branch}`, '--'])) ?? '';
  return Array.from(log.matchAll(/^Branch: renamed refs\/heads\/(\S+) to /gm), ([, name = '']) => branchSubject(name));
}
