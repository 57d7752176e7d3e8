// The steps in which the reviewers attack a run's branch or its plan, through the same pipeline as `run --track`.

import type { FixRun } from '../../../schemas/fix-run.ts';
import type { Finding, Report } from '../../../schemas/report.ts';
import { atLeast } from '../../../schemas/severity.ts';
import { isBlocking } from '../../findings/blocking.ts';
import type { Repository } from '../../git/repository.ts';
import { reopenFinding, withStoredDismissals } from '../../history/dismissals.ts';
import { ledgerFile } from '../../history/ledger-file.ts';
import { withEarlierFindings } from '../../history/rounds.ts';
import { branchSubject } from '../../history/subject.ts';
import { trackedReview } from '../../history/tracked-review.ts';
import { branchReviewExtras, planReviewExtras } from '../../plan/briefs/worker.ts';
import { sum, uniqueBy } from '../../platform/lists.ts';
import { plural } from '../../platform/text.ts';
import { placeOf } from '../../report/formats/wording.ts';
import { findGaps, hasNothingToReview } from '../../report/gaps.ts';
import { loadRequest, type ReviewRequest } from '../../request.ts';
import { blockersAmong } from '../blockers.ts';
import { chooseWorkers } from '../choose-workers.ts';
import { withFailingProofs } from '../sandboxed.ts';
import { branchOptions, type FixContext, Pause, type Step, type StepOutcome, tokensOf } from '../step.ts';

const PLAN_FILE = 'IMPLEMENTATION-PLAN.md';

export const reviewBranch: Step = async (run, repository, context) => {
  const request = await loadRequest(branchOptions(run, context), context);
  const subject = branchSubject(repository, run.branch);
  const ledger = ledgerFile(context.env, subject);
  if (run.ladder.kind === 'fix' && !run.ladder.reviewed) {
    const isReviewed = run.reviewedHead === run.head;
    const files = isReviewed ? request.change.files : undefined;
    await ledger.update((stored) => ({ ledger: withEarlierFindings(stored, run.findings, files) }));
    // The whole change is reviewed again after the fix, so a second opinion before it would be paid for nothing.
    const blockers = blockersAmong(run.findings, run).map(({ id }) => id);
    if (isReviewed && blockers.length > 0) {
      context.say(`starting from the saved review, with ${plural(blockers.length, 'finding')} to fix`);
      return { blockers };
    }
  }

  const extras = branchReviewExtras(run.task, run.weakenings);
  const report = await reviewForRun({ ...request, extras }, subject, run, repository, context);
  // The run's own list is compared, and not the report's, which names a closed finding only once and misses it on `resume`.
  const { entries, round } = await ledger.read();
  const hadStatus =
    (...statuses: string[]) =>
    (finding: Finding) =>
      entries.some((entry) => entry.finding.id === finding.id && statuses.includes(entry.status));
  // A later edit can undo an earlier fix, so the tests of what was fixed before run again too.
  const known = uniqueBy([...(run.fixed ?? []), ...run.findings], ({ id }) => id);
  const unproven = await withFailingProofs(known.filter(hadStatus('fixed', 'refuted')), run, repository, context);
  await ledger.update((stored) => ({ ledger: unproven.reduce(reopenFinding, stored) }));

  const findings = report.files.length === 0 ? [] : [...unproven, ...report.findings];
  const fixed = known.filter(hadStatus('fixed')).filter(({ id }) => !unproven.some((finding) => finding.id === id));
  const { notes = [], ...outcome } = outcomeOf({ ...report, findings }, run);
  const unruled = entries.filter(
    ({ finding, status, confirmed_in }) =>
      run.rounds > 0 && status === 'open' && confirmed_in !== round?.number && outcome.blockers?.includes(finding.id),
  );
  return {
    ...outcome,
    changes: { findings, fixed, reviewedHead: run.head },
    notes: [
      ...notes,
      ...unruled.map(
        ({ finding }) =>
          `${finding.id} stayed open after round ${run.rounds}, because no reviewer showed that it is fixed`,
      ),
      ...unproven.map(({ id }) => `a reviewer closed ${id}, but its test did not pass after round ${run.rounds}`),
    ],
  };
};

/** The plan is reviewed as a patch that adds one file. */
export const reviewPlan: Step = async (run, repository, context) => {
  const lines = run.plan.split('\n').map((line) => `+${line}\n`);
  const diff = `--- /dev/null\n+++ b/${PLAN_FILE}\n@@ -0,0 +1,${lines.length} @@\n${lines.join('')}`;
  const options = { ...branchOptions(run, context), target: 'diff:-', diff, include: [PLAN_FILE], prove: false };
  const request = { ...(await loadRequest(options, context)), extras: planReviewExtras(run.task) };
  const report = await reviewForRun(request, branchSubject(repository, `${run.branch} plan`), run, repository, context);
  return { ...outcomeOf(report, run), changes: { findings: report.findings } };
};

/** The dismissals are those of the branch that the run started from, as they are now. */
async function reviewForRun(
  request: ReviewRequest,
  subject: string,
  run: FixRun,
  repository: Repository,
  context: FixContext,
): Promise<Report> {
  const { authors } = chooseWorkers(request, run.authors, context.env);
  const outcome = await trackedReview({ ...request, authors }, { full: true, subject }, context);
  context.signal?.throwIfAborted();
  return withStoredDismissals(outcome.report, branchSubject(repository, run.origin ?? 'HEAD'), context.env, outcome);
}

function outcomeOf(report: Report, run: FixRun): StepOutcome {
  const threshold = run.rules.blocking;
  const uncited = report.set_aside.filter(({ why, severity }) => why === 'uncited' && atLeast(severity, threshold));
  const blockers = blockersAmong(report.findings, run).map(({ id }) => id);
  pauseIfIncomplete(report, blockers.length > 0);
  // With --only, what the user knew and did not choose is no reason to stop.
  const remaining = blockers.length > 0 ? [] : report.findings.filter(({ id }) => !run.only?.known.includes(id));
  const concerns = {
    reverted: report.files.length === 0,
    uncited: uncited.length > 0,
    // A worker cannot be sent to code that does not exist, but such a finding may still be true.
    not_found: remaining.some(({ severity, location }) => location === 'not_found' && atLeast(severity, threshold)),
    new_findings: remaining.some((finding) => isBlocking(finding, threshold)),
  };
  return {
    blockers,
    concerns: (['reverted', 'uncited', 'not_found', 'new_findings'] as const).filter((concern) => concerns[concern]),
    tokens: sum(report.reviewers.map(({ usage }) => tokensOf(usage))),
    notes: [
      ...report.warnings,
      ...uncited.map((one) => `set aside as uncited: ${one.severity}: ${one.claim} (${placeOf(one)})`),
    ],
  };
}

/** A person can mend a login or a quota, so the run waits for that even if the other reviewers answered. */
function pauseIfIncomplete(report: Report, hasBlockers: boolean): void {
  const { reviewers, gaps, files } = report;
  if (files.length > 0 && hasNothingToReview(report))
    throw new Pause('every changed file is excluded, so nothing was reviewed');
  const lockedOut = reviewers.some(({ cause }) => cause === 'quota' || cause === 'not_logged_in');
  // What a partly understood reply did say can be fixed now, because the next round reviews everything again.
  const canGoOn = findGaps(report).every(
    ({ code }) => hasBlockers && (code === 'unread_replies' || code === 'unknown_severity'),
  );
  if (!lockedOut && canGoOn) return;
  const failures = reviewers
    .filter(({ status }) => status !== 'ok' && status !== 'skipped')
    .map(({ name, reason }) => `${name}: ${reason}`);
  throw new Pause(`the review is incomplete: ${[...gaps, ...failures].join('; ')}`);
}
