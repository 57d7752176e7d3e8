// The steps in which the reviewers attack a run's branch or its plan, through the same pipeline as `run --track`.

import type { FixRun } from '../../../schemas/fix-run.ts';
import type { Finding, Report } from '../../../schemas/report.ts';
import { atLeast } from '../../../schemas/severity.ts';
import { isBlocking } from '../../findings/blocking.ts';
import { openLedger } from '../../history/ledger-file.ts';
import { reviewWithHistory } from '../../history/review-with-history.ts';
import { branchSubject } from '../../history/subject.ts';
import { reopenAs } from '../../known/decide.ts';
import { knownOn } from '../../known/ledger.ts';
import { toOpenRecord } from '../../known/record.ts';
import { branchReviewExtras, planReviewExtras } from '../../plan/briefs/worker.ts';
import { sum } from '../../platform/lists.ts';
import { plural } from '../../platform/text.ts';
import { placeOf } from '../../report/formats/wording.ts';
import { findGaps, hasNothingToReview } from '../../report/gaps.ts';
import { loadRequest, type ReviewRequest } from '../../request.ts';
import { chooseWorkers } from '../choose-workers.ts';
import { blockersAmong, planBranch, readRunFindings, withStartingFindings } from '../run-findings.ts';
import { withFailingProofs } from '../sandboxed.ts';
import { branchOptions, type FixContext, Pause, type Step, type StepOutcome, tokensOf } from '../step.ts';

const PLAN_FILE = 'IMPLEMENTATION-PLAN.md';

const IN_THE_LEDGER = { version: 2, findings: undefined, fixed: undefined } as const;

export const reviewBranch: Step = async (run, repository, context) => {
  const file = await openLedger(context.env, { folder: run.root, repository });
  const subject = branchSubject(run.branch);
  const { findings: ofVersion1, ladder } = run;
  if (ofVersion1 && ladder.kind === 'fix')
    await file.update((ledger) => withStartingFindings(ledger, run, ofVersion1.map(toOpenRecord)));
  const starting = hasSavedReview(run) ? blockersAmong((await readRunFindings(run, context)).open, run) : [];
  if (starting.length > 0) {
    context.say(`starting from the saved review, with ${plural(starting.length, 'finding')} to fix`);
    return { blockers: starting.map(({ id }) => id) };
  }

  const extras = branchReviewExtras(run.task, run.weakenings);
  const request = { ...(await loadRequest(branchOptions(run, context), context)), extras };
  const report = await reviewForRun(request, run.branch, run, context);
  // A later edit can undo an earlier fix, so the tests of what was fixed before run again too.
  const recorded = await file.read();
  const closed = [...knownOn(recorded, subject, 'fixed'), ...knownOn(recorded, subject, 'refuted')];
  const closedFindings = closed.map(({ finding }) => finding);
  const unproven = await withFailingProofs(closedFindings, run, repository, context);
  if (unproven.length > 0) await file.update((ledger) => ({ ledger: reopenAs(ledger, subject, unproven) }));
  return outcomeOfBranchReview(report, unproven, run);
};

/** Whether the run can start from the user's own review of this commit, and skip its first review. */
export const hasSavedReview = ({ ladder, reviewedHead, head }: FixRun) => !ladder.reviewed && reviewedHead === head;

export function outcomeOfBranchReview(report: Report, unproven: Finding[], run: FixRun): StepOutcome {
  const findings = report.files.length === 0 ? [] : [...unproven, ...report.findings];
  const { notes = [], ...outcome } = outcomeOf({ ...report, findings }, run);
  const unruled = blockersAmong(findings, run).filter(({ carried }) => carried && run.rounds > 0);
  return {
    ...outcome,
    changes: { ...IN_THE_LEDGER, reviewedHead: run.head },
    notes: [
      ...notes,
      ...unruled.map(
        ({ id }) => `${id} stayed open after round ${run.rounds}, because no reviewer showed that it is fixed`,
      ),
      ...unproven.map(({ id }) => `a reviewer closed ${id}, but its test did not pass after round ${run.rounds}`),
    ],
  };
}

/** The plan is reviewed as a patch that adds one file. */
export const reviewPlan: Step = async (run, _repository, context) => {
  const lines = run.plan.split('\n').map((line) => `+${line}\n`);
  const diff = `--- /dev/null\n+++ b/${PLAN_FILE}\n@@ -0,0 +1,${lines.length} @@\n${lines.join('')}`;
  const options = { ...branchOptions(run, context), target: 'diff:-', diff, include: [PLAN_FILE], prove: false };
  const request = { ...(await loadRequest(options, context)), extras: planReviewExtras(run.task) };
  return { ...outcomeOf(await reviewForRun(request, planBranch(run), run, context), run), changes: IN_THE_LEDGER };
};

async function reviewForRun(request: ReviewRequest, branch: string, run: FixRun, context: FixContext): Promise<Report> {
  const { authors } = chooseWorkers(request, run.authors, context.env);
  const { report } = await reviewWithHistory({ ...request, authors }, { track: true, full: true, branch }, context);
  context.signal?.throwIfAborted();
  return report;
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
