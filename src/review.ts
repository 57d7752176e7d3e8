// The review pipeline: load, prepare, plan, run, collect, check, report. The CLI, the library, the MCP server, `doctor`
// and the fix loop all review through these functions.

import type { Report } from '../schemas/report.ts';
import type { Warning } from '../schemas/warning.ts';
import { hasReviewableFiles } from './change/kinds.ts';
import { runChecks } from './checks/index.ts';
import { collectFindings } from './findings/collect.ts';
import { createLocator, type Locator } from './findings/locate.ts';
import { type ReviewResult, readSeatReply } from './findings/read-seat-reply.ts';
import { choosePanel } from './plan/panel.ts';
import { type EarlierRounds, type Plan, planReview, reviewerKey } from './plan/plan.ts';
import type { Context } from './platform/context.ts';
import { messageOf } from './platform/errors.ts';
import { buildReport } from './report/build.ts';
import { createRunner, loadRequest, type ReviewOptions, type ReviewRequest } from './request.ts';
import { workingDirectory } from './reviewers/launch.ts';
import type { SeatRunner } from './reviewers/runner.ts';
import { available, selectReviewers } from './reviewers/select.ts';
import { prepareWorkspace, type Workspace } from './workspace/prepare.ts';

/** The report, what each seat said, and the means to find an earlier round's findings in the reviewed code. */
export type ReviewOutcome = { report: Report; results: ReviewResult[]; locator: Locator };

/** A whole review from its options, as the library and the MCP server offer it. */
export async function reviewOnce(options: ReviewOptions, context: Context): Promise<Report> {
  const { report } = await untrackedReview(await loadRequest(options, context), context);
  options.onEvent?.({ type: 'report', report });
  return report;
}

export const untrackedReview = (request: ReviewRequest, context: Context) =>
  runReview(request, { openFindings: [] }, createRunner(request, context), context);

export async function runReview(
  request: ReviewRequest,
  earlier: EarlierRounds,
  runner: SeatRunner,
  context: Context,
): Promise<ReviewOutcome> {
  const { log } = context;
  const { workspace, plan, warnings } = await prepareAndPlan(request, earlier, runner, context);
  const { seats, timeShare, quorum } = plan;
  const results = await log.step('run the seats', () => runner.run(seats, { read: readSeatReply, timeShare, quorum }));
  const locator = createLocator(workspace);
  const found = await log.step('collect the findings', () => collectFindings(results, locator));
  const checked = await runChecks(found, { plan, workspace, locator, results, runner }, log);

  const [versions, alteredFiles] = await Promise.all([runner.versions(), findAlteredFiles(workspace)]);
  const report = await log.step('build the report', () =>
    buildReport(request, plan, results, checked, { versions, alteredFiles, warnings }),
  );
  return { report, results, locator };
}

/** The steps before any reviewer sees the change. `--dry-run` stops after these. */
export async function prepareAndPlan(
  request: ReviewRequest,
  earlier: EarlierRounds,
  runner: SeatRunner,
  context: Context,
): Promise<{ workspace: Workspace; plan: Plan; warnings: Warning[] }> {
  const { change, triage, settings, authors, extras, onEvent } = request;
  const { log, env, signal } = context;
  const selection = hasReviewableFiles(change.files)
    ? selectReviewers(settings, authors, env)
    : { reviewers: [], warnings: [] };
  runner.probe(available(selection.reviewers), 'read');
  const workspace = await log.step('prepare the workspace', () => prepareWorkspace(request, earlier.reviewed?.commit));
  signal?.throwIfAborted();
  const recipients = available(selection.reviewers);
  const allCaughtUp = recipients.every((reviewer) => earlier.reviewed?.by.includes(reviewerKey(reviewer)));
  onEvent?.({
    type: 'recipients',
    reviewers: recipients.map(({ name }) => name),
    files: ((allCaughtUp && workspace.newCommits) || workspace).files.length,
    folder: workingDirectory(change.scratch, 'read'),
  });

  const panel = await choosePanel(selection, settings, triage, change.digest, runner, context);
  const plan = await log.step('plan', () => planReview(workspace, panel, settings, earlier, extras));
  return { workspace, plan, warnings: [...change.warnings, ...workspace.warnings] };
}

/** A snapshot that cannot be checked counts as altered. */
const findAlteredFiles = ({ snapshot, oldVersions }: Workspace) =>
  Promise.all([snapshot.alterations(), oldVersions.alterations()])
    .then((lists) => lists.flat())
    .catch((error: unknown) => [`(it could not be checked: ${messageOf(error)})`]);
