// The review pipeline: load, prepare, plan, run, collect, check, report. The CLI, the library, the MCP server, `doctor`
// and the fix loop all review through these functions.

import type { Finding, Report } from '../schemas/report.ts';
import type { Warning } from '../schemas/warning.ts';
import { runChecks } from './checks/index.ts';
import { collectFindings } from './findings/collect.ts';
import { createLocator, type Locate } from './findings/locate.ts';
import { type ReviewResult, readSeatReply } from './findings/read-seat-reply.ts';
import { choosePanel } from './plan/panel.ts';
import { type Plan, planReview } from './plan/plan.ts';
import type { Context } from './platform/context.ts';
import { messageOf } from './platform/errors.ts';
import { buildReport } from './report/build.ts';
import { createRunner, loadRequest, type ReviewOptions, type ReviewRequest } from './request.ts';
import { workingDirectory } from './reviewers/launch.ts';
import type { SeatRunner } from './reviewers/runner.ts';
import { available, selectReviewers } from './reviewers/select.ts';
import { prepareWorkspace, type Workspace } from './workspace/prepare.ts';

/** What earlier rounds of a tracked review left behind. */
export type EarlierRounds = {
  openFindings: Finding[];
  /** The commit up to which the change has been reviewed. */
  reviewedCommit?: string;
};

/** The report, what each seat said, and the means to find an earlier round's findings in the reviewed code. */
export type ReviewOutcome = { report: Report; results: ReviewResult[]; locate: Locate };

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
  const locate = createLocator(workspace);
  const found = await log.step('collect the findings', () => collectFindings(results, locate));
  const checked = await runChecks(found, { plan, workspace, results, runner }, log);

  const [versions, alteredFiles] = await Promise.all([runner.versions(), findAlteredFiles(workspace)]);
  const report = await log.step('build the report', () =>
    buildReport(request, plan, results, checked, { versions, alteredFiles, warnings }),
  );
  return { report, results, locate };
}

/** The steps before any reviewer sees the change. `--dry-run` stops after these. */
export async function prepareAndPlan(
  { change, triage, settings, authors, extras, onEvent }: ReviewRequest,
  earlier: EarlierRounds,
  runner: SeatRunner,
  context: Context,
): Promise<{ workspace: Workspace; plan: Plan; warnings: Warning[] }> {
  const { log, env, signal } = context;
  const selection = change.files.length > 0 ? selectReviewers(settings, authors, env) : { reviewers: [], warnings: [] };
  runner.probe(available(selection.reviewers), 'read');
  const workspace = await log.step('prepare the workspace', () =>
    prepareWorkspace(change, settings, earlier.reviewedCommit),
  );
  signal?.throwIfAborted();
  onEvent?.({
    type: 'recipients',
    reviewers: available(selection.reviewers).map(({ name }) => name),
    files: (workspace.newCommits ?? workspace).files.length,
    folder: workingDirectory(change.scratch, 'read'),
  });

  const panel = await choosePanel(selection, settings, triage, change.digest, runner, context);
  const plan = await log.step('plan', () => planReview(workspace, panel, settings, earlier.openFindings, extras));
  return { workspace, plan, warnings: [...change.warnings, ...workspace.warnings] };
}

/** A snapshot that cannot be checked counts as altered. */
const findAlteredFiles = ({ snapshot }: Workspace) =>
  snapshot.alterations().catch((error: unknown) => [`(it could not be checked: ${messageOf(error)})`]);
