// The review pipeline: load, prepare, plan, run, collect, recognise, check, report. The CLI, the library, the MCP server, `doctor`
// and the fix loop all review through these functions.

import type { Report } from '../schemas/report.ts';
import type { Warning } from '../schemas/warning.ts';
import type { ChangedFile } from './change/change.ts';
import { hasReviewableFiles } from './change/kinds.ts';
import { runChecks } from './checks/index.ts';
import { recogniseFindings } from './checks/recognise.ts';
import { collectFindings } from './findings/collect.ts';
import { openCode } from './findings/locate.ts';
import type { ReviewResult } from './findings/read-seat-reply.ts';
import type { ScratchRepository } from './git/scratch.ts';
import { type Memory, NO_MEMORY } from './known/memory.ts';
import { basisOf } from './plan/basis.ts';
import { choosePanel } from './plan/panel.ts';
import { type EarlierRounds, leastParts, type Plan, planReview } from './plan/plan.ts';
import type { Context } from './platform/context.ts';
import { messageOf } from './platform/errors.ts';
import { buildReport } from './report/build.ts';
import { createRunner, type ReviewRequest } from './request.ts';
import type { ReviewEvent } from './reviewers/events.ts';
import { workingDirectory } from './reviewers/launch.ts';
import type { SeatRunner } from './reviewers/runner.ts';
import { available, selectReviewers } from './reviewers/select.ts';
import { countCalls, runSeats } from './run-seats.ts';
import { maskedDiffs } from './workspace/masking.ts';
import { prepareWorkspace } from './workspace/prepare.ts';
import type { Workspace } from './workspace/workspace.ts';

/** The report, the masked diff, and what each seat said. */
export type ReviewOutcome = { report: Report; files: ChangedFile[]; results: ReviewResult[] };

/** A review that knows of no earlier one, and stores nothing. */
export const standaloneReview = (request: ReviewRequest, context: Context) =>
  runReview(request, NO_MEMORY, createRunner(request, context), context);

export async function runReview(
  request: ReviewRequest,
  memory: Memory,
  runner: SeatRunner,
  context: Context,
): Promise<ReviewOutcome> {
  const { log, signal } = context;
  // The sandbox is opened first, so that nobody is paid for a review whose findings cannot be proved.
  const sandbox = request.settings.prove
    ? await log.step('open the sandbox', () => sandboxFor(request, context))
    : undefined;
  const { workspace, plan, warnings } = await prepareAndPlan(request, memory.earlier, runner, context);
  runner.requireCalls(countCalls(plan, runner));
  request.onEvent?.(recipientsEvent(plan, runner, request.change.scratch));
  const reviewed = openCode(workspace, request.change.digest);
  const results = await log.step('run the seats', () => runSeats(plan, reviewed, runner));
  const proving = sandbox && { sandbox, change: request.change, signal, onEvent: request.onEvent };
  const input = { plan, workspace, reviewed, results, runner, proving };
  const found = await log.step('collect the findings', () => collectFindings(results, reviewed));
  const recognised = await log.step('recognise', () => recogniseFindings(found, memory, input));
  const checked = await runChecks(recognised, input, log);

  const [versions, alteredFiles] = await Promise.all([runner.versions(), findAlteredFiles(workspace)]);
  const report = await log.step('build the report', () =>
    buildReport({ ...request, basis: basisOf(request), records: memory.records }, plan, results, checked, {
      versions,
      spending: runner.spending(),
      alteredFiles,
      warnings,
    }),
  );
  return { report, files: request.settings.secrets === 'mask' ? workspace.files : maskedDiffs(workspace), results };
}

/** The steps before any reviewer sees the change. `--dry-run` stops after these, and has no runner. */
export async function prepareAndPlan(
  request: ReviewRequest,
  earlier: EarlierRounds,
  runner: SeatRunner | undefined,
  context: Context,
): Promise<{ workspace: Workspace; plan: Plan; warnings: Warning[] }> {
  const { change, triage, settings, authors, extras } = request;
  const { log, env, signal } = context;
  const selection = hasReviewableFiles(change.files)
    ? selectReviewers(settings, authors, env)
    : { reviewers: [], warnings: [] };
  runner?.probe(available(selection.reviewers), 'read');
  const workspace = await log.step('prepare the workspace', () => prepareWorkspace(request, earlier.reviewed?.commit));
  signal?.throwIfAborted();

  const scouting = runner && { runner, leastParts: () => leastParts(workspace, settings) };
  const panel = await choosePanel(selection, settings, triage, change.digest, scouting, context);
  const plan = await log.step('plan', () => planReview(workspace, panel, settings, earlier, extras));
  return { workspace, plan, warnings: [...change.warnings, ...workspace.warnings] };
}

export async function sandboxFor({ change, settings }: ReviewRequest, context: Context) {
  const { openSandbox } = await import('./sandbox/sandbox.ts');
  return openSandbox(change.scratch, { ...settings.sandbox, checkout: change.repository?.root }, context);
}

function recipientsEvent(
  { reviewers, seats, answered, diffs }: Plan,
  runner: SeatRunner,
  scratch: ScratchRepository,
): ReviewEvent {
  const reused = available(reviewers).filter((reviewer) => {
    const own = seats.filter((seat) => seat.reviewer === reviewer);
    return (
      answered.some((seat) => seat.reviewer === reviewer) ||
      (own.length > 0 && own.every((seat) => runner.hasSavedReply(seat)))
    );
  });
  return {
    type: 'recipients',
    reviewers: available(reviewers)
      .filter((reviewer) => !reused.includes(reviewer))
      .map(({ name }) => name),
    ...(reused.length > 0 && { reused: reused.map(({ name }) => name) }),
    files: diffs[0].files.length,
    folder: workingDirectory(scratch, 'read'),
  };
}

/** A snapshot that cannot be checked counts as altered. */
const findAlteredFiles = ({ snapshot, oldVersions }: Workspace) =>
  Promise.all([snapshot.alterations(), oldVersions.alterations()])
    .then((lists) => lists.flat())
    .catch((error: unknown) => [`(it could not be checked: ${messageOf(error)})`]);
