// What an MCP client may read of the saved reviews and the ledger.

import type { Report } from '../../schemas/report.ts';
import { describeFinding, findFindings, listFindings } from '../follow-up/find.ts';
import { readHistory, reviewWithId, withStoredDismissals } from '../history/open-history.ts';
import { readSavedReport } from '../history/saved-reviews.ts';
import type { Context } from '../platform/context.ts';
import { messageOf, UsageError } from '../platform/errors.ts';
import { clip } from '../platform/text.ts';
import { NOTE } from '../report/verdict.ts';

const historyAt = (repoDir: string | undefined, context: Context) =>
  readHistory(repoDir, (error) => context.log.line(messageOf(error)), context);

/** The client is a model, and the reason for a dismissal is never sent to one. */
export const withoutReasons = (report: Report): Report => ({
  ...report,
  set_aside: report.set_aside.map((one) => (one.why === 'dismissed' ? { ...one, reason: '' } : one)),
});

export async function readSavedReview(id: string, repoDir: string | undefined, context: Context): Promise<Report> {
  const history = await historyAt(repoDir, context);
  const review = reviewWithId(id, history);
  if (!review) throw new UsageError(`there is no job or saved review ${clip(id, 40)}; start one with review`);
  return withStoredDismissals(await readSavedReport(review), review, history, context);
}

/** Without an id, it lists the branch's findings in brief. */
export async function readFindings(id: string | undefined, repoDir: string | undefined, context: Context) {
  const history = await historyAt(repoDir, context);
  const opened = { file: history.file, history };
  const findings =
    id === undefined
      ? (await listFindings(opened)).map((one) => {
          const { status, severity, file, line, claim } = one;
          return { id: one.id, status, severity, file, line, claim };
        })
      : (await findFindings([id], opened, context.env))
          .map(describeFinding)
          .map(({ reason, ...one }) => (['dismissed', 'lapsed'].includes(one.status) ? one : { ...one, reason }));
  return { findings, note: NOTE };
}
