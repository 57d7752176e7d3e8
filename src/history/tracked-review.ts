// `--track`: reads the ledger before a review, and saves the replies and the outcome to it.

import type { Env } from '../../backends/backend.ts';
import type { Ledger } from '../../schemas/ledger.ts';
import type { Warning } from '../../schemas/warning.ts';
import type { Change } from '../change/change.ts';
import type { Context } from '../platform/context.ts';
import { messageOf, UsageError } from '../platform/errors.ts';
import { addWarnings } from '../report/warnings.ts';
import { createRunner, type ReviewRequest } from '../request.ts';
import { type ReviewOutcome, runReview } from '../review.ts';
import { ledgerFile } from './ledger-file.ts';
import { addReply, finishRound, startRound } from './rounds.ts';
import { subjectOf } from './subject.ts';

export type TrackOptions = {
  /** Send the whole change, even if only commits were added since the last round. */
  full?: boolean;
  /** Which ledger to use. The default is that of the pull request or the current branch. */
  subject?: string;
};

export async function trackedReview(
  request: ReviewRequest,
  options: TrackOptions,
  context: Context,
): Promise<ReviewOutcome> {
  const { settings } = request;
  const { file, change } = await openLedger(request.change, options, context.env);
  const { round, earlier } = await file.update((ledger) => startRound(ledger, change, settings, options.full));

  // From here on the reviewers are being paid, so a ledger that cannot be written is only a warning.
  const warnings: Warning[] = [];
  const warn = (error: unknown) => void warnings.push({ code: 'ledger_not_saved', reason: messageOf(error) });
  // Each reply is saved as it arrives, so that a run that is killed does not pay for it again.
  const runner = createRunner(request, context, {
    savedReplies: round.answers,
    onReply: (key, reply) => file.update((ledger) => addReply(ledger, round, key, reply)).then(() => {}, warn),
  });
  const outcome = await runReview(request, earlier, runner, context);

  // The ledger is read again, because another run or a dismissal may have changed it meanwhile.
  const finish = (ledger: Ledger) => finishRound(ledger, round, change, settings, outcome);
  const { report } = await file.update(finish).catch(async (error: unknown) => {
    warn(error);
    return finish(await file.read());
  });
  return { ...outcome, report: addWarnings(report, warnings) };
}

/** What a tracked review would start from. The ledger is not changed. */
export async function previewEarlierRounds(request: ReviewRequest, options: TrackOptions, env: Env) {
  const { file, change } = await openLedger(request.change, options, env);
  return startRound(await file.read(), change, request.settings, options.full).earlier;
}

async function openLedger(change: Change, { subject }: TrackOptions, env: Env) {
  const { repository, pullRequest, head } = change;
  // The current branch's ledger is also used for `commit:` and `range:`, which may end at any commit.
  const isCurrent = subject !== undefined || pullRequest !== undefined || head === null || head === repository?.head;
  if (!repository && !pullRequest)
    throw new UsageError('findings are tracked per repository or pull request, and this is neither');
  return {
    file: ledgerFile(env, subject ?? (await subjectOf(change)).subject),
    change: { ...change, isCurrent },
  };
}
