// The `show` and `merge` commands, which work on saved reviews and report files, and call no model.

import { join } from 'node:path';
import type { Report } from '../../../schemas/report.ts';
import type { Severity } from '../../../schemas/severity.ts';
import { withStoredDismissals } from '../../history/dismissals.ts';
import { howCodeMovedOn } from '../../history/moved-on.ts';
import { FILES, readSavedCalls, readSavedDiff, reviewsFolder, type SavedReview } from '../../history/saved-reviews.ts';
import { subjectOf } from '../../history/subject.ts';
import { UsageError } from '../../platform/errors.ts';
import { toJson } from '../../platform/terminal.ts';
import { chooseFindings } from '../../report/choose-findings.ts';

import { callLogText, callsOf } from '../call-log.ts';
import type { CommandContext } from '../command.ts';
import { deliverReport, exitCodeFor, preferredFormat, type ReportFlags, writeOutput } from '../deliver.ts';
import { parseNames } from '../flags.ts';
import { checkOutputFile } from '../output-file.ts';
import { findSavedReview, type History, openHistory, readReport } from '../saved.ts';

type SavedFlags = ReportFlags & {
  repoDir?: string;
  dryRun?: boolean;
  only?: string[];
  minSeverity?: Severity;
  open?: boolean;
};

export async function showCommand(
  argument: string | undefined,
  flags: SavedFlags & { log?: string },
  context: CommandContext,
): Promise<number> {
  const { terminal } = context;
  const history = await openHistory(flags.repoDir, context);
  if (flags.log !== undefined) return printLog(findSavedReview(argument, history), flags.log, flags, context);

  const [latest, finished] = [history.here[0], history.here.find(({ verdict }) => verdict)];
  if (argument === undefined && finished && latest !== finished) {
    terminal.say(`review ${latest?.id} is still running or was killed, so this is an earlier one`);
  }
  const here = argument === undefined && finished ? [finished] : history.here;
  const { report, review } = await readReport(argument, { ...history, here }, context);
  const format = flags.open ? 'html' : ((await preferredFormat(flags, context)) ?? 'text');
  const [exitCode, movedOn] = await Promise.all([
    deliverSaved(report, review, history, { ...flags, format }, context),
    review && history.repository && howCodeMovedOn(review, report.change, history.repository, context),
  ]);
  if (movedOn) terminal.say(`the code has moved on since this review: ${movedOn}`);
  return exitCode;
}

export async function mergeCommand(
  files: string[],
  flags: SavedFlags & { expect?: string },
  context: CommandContext,
): Promise<number> {
  const history = await openHistory(flags.repoDir, context);
  const given = [];
  for (const file of files) given.push({ file, ...(await readReport(file, history, context)) });
  const { combineReports } = await import('../../report/combine.ts');
  const report = combineReports(given, parseNames(flags.expect));
  const format = await preferredFormat(flags, context);
  return deliverSaved(report, given.find(({ review }) => review)?.review, history, { ...flags, format }, context);
}

/** The exit code is about all the findings that count, whichever of them the user chose to see. */
async function deliverSaved(
  stored: Report,
  review: SavedReview | undefined,
  history: History,
  flags: SavedFlags,
  context: CommandContext,
): Promise<number> {
  const pullRequest = stored.change?.pull_request;
  if (flags.output !== undefined) await checkOutputFile(flags.output, context);
  if (flags.post && !pullRequest) throw new UsageError('--post needs a report from `run --target pr:N`');
  if (flags.dryRun && !flags.post) throw new UsageError('here, --dry-run only has a meaning with --post');

  const { subject } = (!pullRequest && review) || (await subjectOf({ ...history, pullRequest }));
  const report = await withStoredDismissals(stored, subject, context.env);
  const chosen = chooseFindings(report, flags.only, flags.minSeverity);
  if (flags.dryRun) {
    const { previewPost } = await import('../post.ts');
    await writeOutput(await previewPost(chosen, flags, context), flags.output, context);
  } else {
    const diff = review && flags.format === 'html' ? await readSavedDiff(review).catch(history.onDamage) : undefined;
    await deliverReport(
      chosen,
      diff ?? undefined,
      flags,
      context,
      flags.open ? (page) => openInBrowser(page, review, context) : undefined,
    );
  }
  return exitCodeFor(report, flags.failOn);
}

/** The page of a saved review is removed together with it. */
async function openInBrowser(page: string, review: SavedReview | undefined, context: CommandContext): Promise<void> {
  const folder = review?.folder ?? reviewsFolder(context.env);
  await (await import('../open-page.ts')).openPage(page, join(folder, FILES.page), context);
}

async function printLog(
  review: SavedReview | undefined,
  reviewer: string,
  flags: SavedFlags,
  context: CommandContext,
): Promise<number> {
  if (!review) throw new UsageError('--log needs a saved review, because a report file holds no log; pass its run_id');
  const calls = callsOf(reviewer, await readSavedCalls(review), review.id);
  await writeOutput(flags.format === 'json' ? toJson({ calls }) : callLogText(calls), flags.output, context);
  return 0;
}
