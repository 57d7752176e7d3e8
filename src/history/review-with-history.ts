// Runs the pipeline together with what is kept between reviews: it tracks rounds, applies the user's dismissals, and
// saves the result.

import type { Report } from '../../schemas/report.ts';
import type { SavedDiff } from '../../schemas/saved-review.ts';
import type { Context } from '../platform/context.ts';
import type { ReviewRequest } from '../request.ts';
import { untrackedReview } from '../review.ts';
import { withoutDismissed, withStoredDismissals } from './dismissals.ts';
import { ledgerFile } from './ledger-file.ts';
import { createReviewSaver, toSavedDiff } from './save-review.ts';
import { subjectOf } from './subject.ts';
import { trackedReview } from './tracked-review.ts';

export type HistoryOptions = { track?: boolean; full?: boolean };

export async function reviewWithHistory(
  given: ReviewRequest,
  { track, full }: HistoryOptions,
  context: Context,
): Promise<{ report: Report; diff: SavedDiff }> {
  const { change, settings } = given;
  const about = await subjectOf(change);
  const saver = settings.save
    ? createReviewSaver({ ...about, target: change.target, head: change.repository?.head ?? null }, context.env)
    : undefined;
  // Only proving needs the dismissals before the review ends. `withStoredDismissals` reads the ledger afterwards in any
  // case, and warns if it cannot.
  const ledger = settings.prove
    ? await ledgerFile(context.env, about.subject)
        .read()
        .catch(() => undefined)
    : undefined;
  const request: ReviewRequest = {
    ...given,
    onCall: saver?.saveCall,
    withoutDismissed: (findings, code) => withoutDismissed(findings, ledger?.entries ?? [], code),
  };
  const outcome = await (track ? trackedReview(request, { full }, context) : untrackedReview(request, context));
  const report = await withStoredDismissals(outcome.report, about.subject, context.env, outcome);
  const diff = toSavedDiff(outcome.files);
  return { report: saver ? await context.log.step('save the review', () => saver.finish(report, diff)) : report, diff };
}
