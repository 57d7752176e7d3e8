import { addAbortSignal } from 'node:stream';
import { shellWord } from '../../../backends/json.ts';
import type { Report } from '../../../schemas/report.ts';
import { pullAddress } from '../../change/pull-request.ts';
import { type Rehearsal, rehearse } from '../../dry-run.ts';
import { DIFF_LIMIT } from '../../git/git.ts';
import type { ReviewOptions } from '../../options.ts';
import { UsageError } from '../../platform/errors.ts';
import { readText } from '../../platform/read-text.ts';
import { toJson } from '../../platform/terminal.ts';
import { printable } from '../../platform/text.ts';
import { shortfalls, tally, VERDICTS } from '../../report/formats/wording.ts';
import { review } from '../../review.ts';
import { checkOutput, deliver, emit, type ReportFlags } from '../deliver.ts';
import { say } from '../io.ts';
import { progressFor } from '../progress.ts';

/** The options as commander gives them. */
export type ReviewFlags = Omit<ReviewOptions, 'reviewers'> & {
  reviewers?: string[] | '';
  model?: Record<string, string>;
};

type RunFlags = ReviewFlags & ReportFlags & { dryRun?: boolean; track?: boolean; full?: boolean };

export const optionsOf = ({ reviewers, model, ...flags }: ReviewFlags): ReviewOptions => ({
  ...flags,
  reviewers: reviewers || undefined,
  models: model,
});

export async function run(flags: RunFlags, signal: AbortSignal): Promise<number | void> {
  checkOutput(flags);
  if (flags.post && !pullAddress(flags.target ?? '', flags.repo))
    throw new UsageError('--post needs a pull request: --target pr:N');
  if (flags.full && !flags.track) throw new UsageError('--full only has a meaning with --track');
  const options = {
    ...optionsOf(flags),
    diff: flags.target === 'diff:-' ? await readStdin(signal) : undefined,
    signal,
  };
  if (flags.dryRun) {
    const rehearsal = await rehearse(options);
    if (flags.track)
      rehearsal.warnings.push('a dry run does not open the ledger, so these are the briefs of a first round');
    return emit((flags.format ?? 'json') === 'json' ? toJson(rehearsal) : rehearsalText(rehearsal), flags);
  }

  const progress = await progressFor(flags.quiet);
  const recall = flags.track ? (await import('../../history/tracked-review.ts')).tracked(flags) : undefined;
  let delivery: Promise<number> | undefined;
  const onEvent: ReviewOptions['onEvent'] = (event) => {
    progress.onEvent(event);
    if (event.type !== 'report') return;
    summarise(event.report, flags);
    // The report goes out while the temp folder is still being removed.
    delivery = deliver(event.report, flags, signal);
    delivery.catch(() => {});
  };
  await review({ ...options, onEvent }, { recall }).finally(() => progress.end());
  return delivery;
}

function readStdin(signal: AbortSignal): Promise<string> {
  if (process.stdin.isTTY)
    throw new UsageError('diff:- reads a patch from a pipe, as in `git diff | adversarial-review run --target diff:-`');
  return readText(addAbortSignal(signal, process.stdin), DIFF_LIMIT, 'the patch');
}

function summarise(report: Report, { quiet, format, output }: RunFlags): void {
  const unreviewed = report.gaps.length > 0 && report.seats.every(({ status }) => status !== 'ok');
  // A text report on the same terminal says all this itself.
  if ((quiet && !unreviewed) || (format === 'text' && !output && process.stdout.isTTY)) return;
  const unseated = report.reviewers.filter(
    ({ name, status }) => status !== 'ok' && !report.seats.some(({ reviewer }) => reviewer === name),
  );
  for (const { name, status, reason } of unseated) say(`${name}: ${status}: ${reason}`);
  for (const warning of report.warnings) say(`warning: ${warning}`);
  for (const shortfall of shortfalls(report)) say(`incomplete: ${shortfall}`);
  say(`${VERDICTS[report.verdict].toLowerCase()}: ${tally(report)}`);
}

function rehearsalText({ reviewers, seats, warnings, tier, panel }: Rehearsal): string {
  const heading = [
    `Dry run: ${panel} panel, ${tier} tier. Nothing was sent.`,
    ...reviewers.map(
      ({ name, asked, reason }) => `  ${name}: ${asked ? 'would be asked' : `not asked: ${reason || 'no seat'}`}`,
    ),
    ...warnings.map((warning) => `  warning: ${warning}`),
  ];
  const briefs = seats.map(({ reviewer, role, part, command, env, brief }) => {
    const assignments = Object.entries(env).map(([name, value = '']) => `${name}=${shellWord(value)}`);
    return `\n=== ${reviewer} as ${role}, part ${part}\n$ ${[...assignments, ...command.map(shellWord)].join(' ')}\n\n${brief}`;
  });
  return printable(`${heading.join('\n')}\n${briefs.join('')}`);
}
