// The `show` and `merge` commands, which work on saved reviews and report files, and call no model.

import { join } from 'node:path';
import type { Report } from '../../../schemas/report.ts';
import { describeOtherCode, howCodeMovedOn } from '../../history/moved-on.ts';
import { type History, reviewWithId, withStoredDismissals } from '../../history/open-history.ts';
import { FILES, readSavedCalls, readSavedDiff, reviewsFolder, type SavedReview } from '../../history/saved-reviews.ts';
import { UnknownFinding } from '../../known/decide.ts';
import { UsageError } from '../../platform/errors.ts';
import { toJson } from '../../platform/terminal.ts';
import { resolveIds } from '../../report/choose-findings.ts';
import { callLogText, callsOf } from '../call-log.ts';
import { type CommandContext, EXIT } from '../command.ts';
import { deliverReport, exitCodeFor, preferredFormat, type ReportFlags, writeOutput } from '../deliver.ts';
import { parseNames } from '../option-flags.ts';
import { checkOutputFile } from '../output-file.ts';
import { findSavedReview, looksLikeId, openFindings, openHistory, readReport } from '../saved.ts';

type SavedFlags = ReportFlags & {
  repoDir?: string;
  dryRun?: boolean;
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

  if (flags.target !== undefined && argument === undefined && !flags.post)
    throw new UsageError(
      'here, --target only has a meaning with --post; name a review by its id, which `history` lists',
    );
  const namesNoReview = argument !== undefined && looksLikeId(argument) && !reviewWithId(argument, history);
  if (namesNoReview && (await showFinding(argument, flags, context))) return 0;

  // Whoever names no review gates on this branch as it is now, so an older review or one of other code must not pass.
  const isGate = argument === undefined && flags.failOn !== undefined;
  const [latest, finished] = [history.onBranch[0], history.onBranch.find(({ verdict }) => verdict)];
  const unfinished = latest && !latest.verdict && `review ${latest.id} is still running or was killed`;
  if (isGate && !latest?.verdict) {
    terminal.say(
      `${unfinished || 'no review of this branch is saved'}, so nothing shows that it passes; run \`adversarial-review run\``,
    );
    return EXIT.unproven;
  }
  if (argument === undefined && unfinished && finished) terminal.say(`${unfinished}, so this is an earlier one`);
  const { report, review } = await readReport(
    argument,
    finished ? { ...history, onBranch: [finished] } : history,
    context,
  );
  const format = flags.open ? 'html' : ((await preferredFormat(flags, context)) ?? 'text');
  const { repository, here } = history;
  const [exitCode, movedOn] = await Promise.all([
    withStoredDismissals(report, review, history, context).then((current) =>
      deliverSaved(current, review, history, { ...flags, format }, context),
    ),
    review && repository && here.includes(review) && howCodeMovedOn(review, report.change, repository, context),
  ]);
  if (movedOn) terminal.say(`the code has moved on since this review: ${movedOn}`);
  // With --post, the exit code is about the pull request, so the review need not match the checkout.
  const otherCode =
    isGate &&
    !flags.post &&
    review &&
    repository &&
    describeOtherCode(review, report.change, repository, history.onBranch);
  if (otherCode) terminal.say(`review ${review.id} does not count, because ${otherCode}; to gate on it, name its id`);
  return isGate && (movedOn || otherCode) ? EXIT.unproven : exitCode;
}

export async function mergeCommand(
  files: string[],
  flags: SavedFlags & { expect?: string },
  context: CommandContext,
): Promise<number> {
  const history = await openHistory(flags.repoDir, context);
  const given = [];
  for (const file of files) {
    const { report, review } = await readReport(file, history, context);
    given.push({ file, review, report: await withStoredDismissals(report, review, history, context) });
  }
  const { combineReports } = await import('../../report/combine.ts');
  const report = combineReports(given, parseNames(flags.expect));
  const format = await preferredFormat(flags, context);
  return deliverSaved(report, given.find(({ review }) => review)?.review, history, { ...flags, format }, context);
}

/** Returns false if no finding has this id. */
async function showFinding(id: string, flags: SavedFlags, context: CommandContext): Promise<boolean> {
  const { showFindingCommand } = await import('./finding.ts');
  const { repoDir, format = 'text', output, post, open, failOn, only, minSeverity } = flags;
  const [{ findFindings }, opened] = await Promise.all([
    import('../../follow-up/find.ts'),
    openFindings({ repoDir }, context),
  ]);
  const isFinding = await findFindings([id], opened, context.env).then(Boolean, (error: unknown) => {
    if (error instanceof UnknownFinding) return false;
    throw error;
  });
  if (!isFinding) return false;
  if ((format !== 'text' && format !== 'json') || [output, post, open, failOn, only, minSeverity].some(Boolean))
    throw new UsageError(
      `${id} is a finding, which is only printed as text or JSON; for more, use \`show --only ${id}\``,
    );
  await showFindingCommand(id, { repoDir, format }, context);
  return true;
}

/** The exit code is about all the findings that count, whichever of them the user chose to see. */
async function deliverSaved(
  given: Report,
  review: SavedReview | undefined,
  history: History,
  flags: SavedFlags,
  context: CommandContext,
): Promise<number> {
  if (flags.output !== undefined) await checkOutputFile(flags.output, context);
  if (flags.dryRun && !flags.post) throw new UsageError('here, --dry-run only has a meaning with --post');
  const post = flags.post ? await import('../post.ts') : undefined;
  const report = (await post?.asPullRequestReport(given, flags, context)) ?? given;
  if (post && flags.dryRun) {
    const only = resolveIds(report, flags.only);
    const preview = await post.previewPost(report, { ...flags, only }, context);
    await writeOutput(preview.text, flags.output, context);
    return exitCodeFor(preview.report, flags.failOn);
  }
  const diff = review && flags.format === 'html' ? await readSavedDiff(review).catch(history.onDamage) : undefined;
  const write = flags.open ? (page: string) => openInBrowser(page, review, context) : undefined;
  return exitCodeFor(await deliverReport(report, diff ?? undefined, flags, context, write), flags.failOn);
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
