// Opens what is stored about the place where the user is: its saved reviews and its ledger.

import type { Report } from '../../schemas/report.ts';
import { isPullRequestTarget } from '../forge/index.ts';
import { findRepository, resolveRepoDir } from '../git/repository.ts';
import type { Context } from '../platform/context.ts';
import type { Env } from '../platform/env.ts';
import { messageOf } from '../platform/errors.ts';
import { findById } from '../platform/ids.ts';
import { withDismissals } from '../report/dismissed.ts';
import { addWarnings } from '../report/warnings.ts';
import { openLedger } from './ledger-file.ts';
import { listSavedReviews, type OnDamage, type SavedReview } from './saved-reviews.ts';
import { repositoryKey } from './subject.ts';

export type History = Awaited<ReturnType<typeof readHistory>>;

/**
 * `all` has every saved review, `here` those of this repository and `onBranch` those that were made from this branch, all
 * newest first.
 */
export async function readHistory(repoDir: string | undefined, onDamage: OnDamage, context: Context) {
  const folder = await resolveRepoDir(repoDir);
  const [repository, all] = await Promise.all([
    findRepository(folder, context),
    listSavedReviews(context.env, onDamage),
  ]);
  const file = await openLedger(context.env, { folder, repository });
  const { paths = [repositoryKey({ folder, repository })] } = (await file.read().catch(() => undefined)) ?? {};
  const here = all.filter((review) => paths.includes(review.repository));
  // Earlier releases did not note from which branch a pull request was reviewed.
  const onBranch = here.filter(({ checkout, branch, target, worker }) =>
    checkout ? checkout === file.checkout && !worker : branch === file.branch || isPullRequestTarget(target),
  );
  return { folder, repository, file, all, here, onBranch, onDamage };
}

export const reviewWithId = (given: string, { here, all }: History): SavedReview | undefined =>
  findById(here, ({ id }) => id, given) ?? findById(all, ({ id }) => id, given);

/** A review of a pull request or of another repository may have its findings in another ledger than that of this folder. */
export async function ledgerOf(
  { change }: Pick<Report, 'change'>,
  review: SavedReview | undefined,
  history: History,
  env: Env,
) {
  const pullRequest = change?.pull_request;
  const checkout =
    review && !history.here.includes(review) ? { folder: review.repository, repository: undefined } : history;
  return pullRequest || checkout !== history ? openLedger(env, { ...checkout, pullRequest }) : history.file;
}

/** A ledger that cannot be read is a warning, and applies no dismissal. */
export async function withStoredDismissals(
  report: Report,
  review: SavedReview | undefined,
  history: History,
  { env }: Context,
): Promise<Report> {
  try {
    const file = await ledgerOf(report, review, history, env);
    return withDismissals(report, (await file.read()).known);
  } catch (error) {
    return addWarnings(report, [{ code: 'dismissals_not_read', reason: messageOf(error) }]);
  }
}
