// The `run` command: reviews one change, and prints the report.

import { addAbortSignal } from 'node:stream';
import type { Report } from '../../../schemas/report.ts';
import { isPullRequestTarget } from '../../forge/index.ts';
import { UsageError } from '../../platform/errors.ts';
import { readText } from '../../platform/read-text.ts';
import { DIFF_LIMIT } from '../../platform/run-tool.ts';
import { toJson } from '../../platform/terminal.ts';
import { summariseFindings, VERDICT_TEXT, whyIncomplete } from '../../report/formats/wording.ts';
import { loadRequest, type ReviewRequest } from '../../request.ts';
import type { CommandContext } from '../command.ts';
import { deliverReport, exitCodeFor, preferredFormat, writeOutput } from '../deliver.ts';
import type { FlagsOn } from '../option-flags.ts';
import { checkOutputFile } from '../output-file.ts';
import { createProgress } from '../progress.ts';
import { Terminal } from '../terminal.ts';

export type RunFlags = FlagsOn<'change' | 'review' | 'run' | 'report'> & { paths?: string[] };

export async function runCommand(given: RunFlags, context: CommandContext): Promise<number | void> {
  const flags = { ...given, format: await preferredFormat(given, context) };
  if (flags.output !== undefined) await checkOutputFile(flags.output, context);
  if (flags.post && !isPullRequestTarget(flags.target ?? '')) {
    throw new UsageError('--post needs a pull request: --target pr:N');
  }

  const patch = flags.target === 'diff:-' ? await readPipedPatch(context) : undefined;
  const options = { ...flags, diff: patch };
  if (flags.dryRun) return printDryRun(await loadRequest(options, context), flags, context);

  const progress = await createProgress(context, flags.quiet);
  // The rest of the pipeline, and the libraries that it needs, load while git works.
  const [request, { reviewWithHistory }] = await Promise.all([
    loadRequest({ ...options, onEvent: progress.onEvent }, context),
    import('../../history/review-with-history.ts'),
  ]);
  const { report, diff } = await reviewWithHistory(request, tracking(request, flags), context).finally(progress.end);
  printSummary(report, flags, context.terminal);
  const delivered = await deliverReport(report, diff, flags, context);
  pointToShow(report, flags, context.terminal);
  return exitCodeFor(delivered, flags.failOn);
}

/** `track` in the user's config leaves out a patch or an old commit, whose findings do not belong in the branch's ledger. */
function tracking({ settings, change }: ReviewRequest, flags: RunFlags) {
  const hasOwnLedger = change.pullRequest !== undefined || change.target === 'branch' || change.target === 'worktree';
  const track = flags.track ?? (settings.track && hasOwnLedger);
  if (flags.full && !track && !change.pullRequest)
    throw new UsageError('--full only has a meaning with --track or a pull request');
  return { track, full: flags.full, ignoreRecords: flags.track === false };
}

async function printDryRun(request: ReviewRequest, flags: RunFlags, context: CommandContext): Promise<void> {
  const { dryRun, dryRunText } = await import('../../dry-run.ts');
  const { previewEarlierRounds } = await import('../../history/review-with-history.ts');
  const earlier = await previewEarlierRounds(request, tracking(request, flags), context);
  const plan = await dryRun(request, earlier, context);
  const { format = 'json', output } = flags;
  await writeOutput(format === 'json' || format === 'compact' ? toJson(plan) : dryRunText(plan), output, context);
}

function readPipedPatch({ terminal, signal }: CommandContext): Promise<string> {
  const { stdin } = terminal.host;
  if (stdin.isTTY) {
    throw new UsageError('diff:- reads a patch from a pipe, as in `git diff | adversarial-review run --target diff:-`');
  }
  return readText(addAbortSignal(signal, stdin), DIFF_LIMIT, 'the patch');
}

/** Sums the report up on stderr. If nothing was reviewed, it says so even with `--quiet`. */
function printSummary(report: Report, { quiet, format, output }: RunFlags, { say, host }: Terminal): void {
  const nothingReviewed = report.gaps.length > 0 && report.seats.every(({ status }) => status !== 'ok');
  const reportSaysItAll = format === 'text' && !output && host.stdout.isTTY;
  if ((quiet && !nothingReviewed) || reportSaysItAll) return;
  const withoutSeat = report.reviewers.filter(
    ({ name, status }) => status !== 'ok' && !report.seats.some(({ reviewer }) => reviewer === name),
  );
  for (const { name, status, reason } of withoutSeat) say(`${name}: ${status}: ${reason}`);
  for (const warning of report.warnings) say(`warning: ${warning}`);
  for (const reason of whyIncomplete(report)) say(`incomplete: ${reason}`);
  say(`${VERDICT_TEXT[report.verdict].toLowerCase()}: ${summariseFindings(report)}`);
}

/** The text format ends with the commands to run next. After any other, a person is told how to read it. */
function pointToShow({ run_id }: Report, { quiet, format, output }: RunFlags, { say, host }: Terminal): void {
  const hasReadIt = format === 'text' && output === undefined;
  if (run_id && !hasReadIt && !quiet && (host.stdout.isTTY || host.stderr.isTTY))
    say(`to read this review as text, run: adversarial-review show ${run_id}`);
}
