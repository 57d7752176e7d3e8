// Runs the pipeline together with what is kept between reviews: it reads the ledger before, and afterwards records the
// report there and saves the review.

import type { Ledger } from '../../schemas/ledger.ts';
import type { Report } from '../../schemas/report.ts';
import type { SavedDiff } from '../../schemas/saved-review.ts';
import type { Warning } from '../../schemas/warning.ts';
import { pullRequestName } from '../forge/index.ts';
import { EMPTY_LEDGER } from '../known/ledger.ts';
import { type Memory, NO_MEMORY } from '../known/memory.ts';
import { basisOf } from '../plan/basis.ts';
import type { Context } from '../platform/context.ts';
import type { Env } from '../platform/env.ts';
import { messageOf, UsageError } from '../platform/errors.ts';
import { addWarnings } from '../report/warnings.ts';
import { createRunner, type ReviewRequest } from '../request.ts';
import { runReview } from '../review.ts';
import { openLedger } from './ledger-file.ts';
import { addReply, finishReview, type LedgerReview, startReview } from './rounds.ts';
import { startSaving, toSavedDiff } from './save-review.ts';
import { branchSubject, otherCodeSubject, repositoryKey } from './subject.ts';

type HistoryOptions = {
  track?: boolean;
  full?: boolean;
  /** That of a `fix` run, whose findings are its own although the user has another branch checked out. */
  branch?: string;
  /** Set to leave a pull request's records unread. */
  ignoreRecords?: boolean;
};

export async function reviewWithHistory(
  request: ReviewRequest,
  options: HistoryOptions,
  context: Context,
): Promise<{ report: Report; diff: SavedDiff }> {
  const { file, review, about } = await openLedgerFor(request, options, context.env);
  const warnings: Warning[] = [];
  const warn = (code: 'dismissals_not_read' | 'ledger_not_saved') => (error: unknown) =>
    void warnings.push({ code, reason: messageOf(error) });
  // Without its ledger a tracked review would lose open findings, so it is refused. Any other only loses dismissals.
  const stored = review.track ? undefined : await file.read().catch(warn('dismissals_not_read'));
  const start = (ledger: Ledger) => startReview(ledger, review);
  const { memory, round } = review.track ? await file.update(start) : start(stored ?? EMPTY_LEDGER);

  // From here on the reviewers are being paid, so what cannot be written is only a warning.
  const saver = request.settings.save ? await startSaving(about, request.settings, context) : undefined;
  const runner = createRunner(request, context, {
    onCall: saver?.saveCall,
    savedReplies: round?.answers,
    // Each reply is saved as it arrives, so that a run that is killed does not pay for it again.
    onReply:
      round &&
      ((key, reply) =>
        file.update((ledger) => addReply(ledger, review, key, reply)).then(() => {}, warn('ledger_not_saved'))),
  });
  const outcome = await runReview(request, await withRecords(memory, request, options, context), runner, context);

  const isRecorded = review.track || (saver?.isOpen && stored);
  const recorded =
    isRecorded &&
    (await file.update((ledger) => finishReview(ledger, review, outcome)).catch(warn('ledger_not_saved')));
  const report = addWarnings((recorded || outcome).report, warnings);
  const diff = toSavedDiff(outcome.files);
  return { report: saver ? await context.log.step('save the review', () => saver.finish(report, diff)) : report, diff };
}

/** What a review would start from. The ledger is not changed. */
export async function previewEarlierRounds(request: ReviewRequest, options: HistoryOptions, context: Context) {
  const { file, review } = await openLedgerFor(request, options, context.env);
  const { memory } = startReview(options.track ? await file.read() : EMPTY_LEDGER, review);
  return (await withRecords(memory, request, options, context)).earlier;
}

/** A review that neither reads the ledger nor stores anything. A pull request's records count all the same. */
export async function reviewWithoutHistory(request: ReviewRequest, context: Context) {
  return runReview(
    request,
    await withRecords(NO_MEMORY, request, {}, context),
    createRunner(request, context),
    context,
  );
}

async function withRecords(
  memory: Memory,
  request: ReviewRequest,
  { full, ignoreRecords }: HistoryOptions,
  context: Context,
): Promise<Memory> {
  const { pullRequest: address, pull, base } = request.change;
  if (!address || !pull || ignoreRecords) return memory;
  const [{ fetchRecords }, { memoryWithRecords }] = await Promise.all([
    import('../post/send.ts'),
    import('../post/with-records.ts'),
  ]);
  try {
    const records = await context.log.step('read the pull request', () => fetchRecords({ address, pull }, context));
    return memoryWithRecords({ ...memory, subject: pullRequestName(address) }, records, {
      ...basisOf(request),
      base,
      full,
    });
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return { ...memory, records: { warnings: [], error: error.message } };
  }
}

async function openLedgerFor(request: ReviewRequest, { track = false, full, branch }: HistoryOptions, env: Env) {
  const { change } = request;
  const { repository, pullRequest, head, target } = change;
  if (track && !repository && !pullRequest)
    throw new UsageError('findings are tracked per repository or pull request, and this is neither');
  const file = await openLedger(env, change);
  const names = branch ? { subject: branchSubject(branch), checkout: branchSubject(branch), branch } : file;
  // `commit:` and `range:` may end at any commit, and a patch may be anybody's.
  const isOwn =
    Boolean(branch || pullRequest || !repository) || (head ? head === repository?.head : !target.startsWith('diff:'));
  const subject = isOwn || track ? names.subject : otherCodeSubject(names.subject);
  const { settings } = basisOf(request);
  const review: LedgerReview = { subject, track, isCurrent: isOwn || !track || !head, change, settings, full };
  const about = {
    repository: repositoryKey(change),
    subject,
    checkout: names.checkout,
    branch: names.branch,
    target,
    head: repository?.head ?? null,
  };
  return { file, review, about };
}
