// The `history` command: lists the saved reviews, counts what each reviewer contributed, or removes them.

import type { Usage } from '../../../schemas/report.ts';
import type { History } from '../../history/open-history.ts';
import { removeSavedReview, type SavedReview } from '../../history/saved-reviews.ts';
import { MINUTE } from '../../platform/deadline.ts';
import { table } from '../../platform/terminal.ts';
import { clip, formatCost, formatCount, plural, printableLine } from '../../platform/text.ts';
import type { CommandContext } from '../command.ts';
import { openHistory } from '../saved.ts';
import type { ListFlags } from '../terminal.ts';

type HistoryFlags = ListFlags & { repoDir?: string; all?: boolean; stats?: boolean; clear?: boolean };

const NOTHING_SAVED = 'No review is saved here. Make one with `adversarial-review run`.\n';

export async function historyCommand(flags: HistoryFlags, context: CommandContext): Promise<void> {
  const history = await openHistory(flags.repoDir, context);
  const reviews = flags.all ? history.all : history.here;
  if (flags.stats) return printStatistics(reviews, history, flags, context);
  if (flags.clear) {
    for (const { folder } of reviews) await removeSavedReview(folder);
    return context.terminal.printListing(
      flags,
      { removed: reviews.length },
      `Removed ${plural(reviews.length, 'saved review')}. Your dismissals and the open findings are kept.\n`,
    );
  }

  const rows = reviews.map(({ id, started, branch, target, verdict, findings, usage, repository, worker }) => [
    id,
    localTime(started),
    clip(printableLine(branch && target !== 'branch' ? `${target} on ${branch}` : (branch ?? target)), 40),
    verdict ?? (worker ? 'worker' : 'unfinished'),
    verdict ? `${findings}` : '-',
    ...spendingCells(usage),
    ...(flags.all ? [printableLine(repository.replace(/\/\.git$/, ''))] : []),
  ]);
  const heading = [
    'id',
    'when',
    'target',
    'verdict',
    'findings',
    'tokens',
    'cost',
    ...(flags.all ? ['repository'] : []),
  ];
  const listed = reviews.map(({ version: _version, subject: _subject, checkout: _checkout, ...review }) => review);
  return context.terminal.printListing(
    flags,
    { reviews: listed },
    rows.length > 0 ? table([heading, ...rows]) : NOTHING_SAVED,
  );
}

async function printStatistics(
  reviews: SavedReview[],
  { file, onDamage }: History,
  flags: HistoryFlags,
  { env, terminal }: CommandContext,
): Promise<void> {
  const { allKnownFindings, reviewerStatistics } = await import('../../history/statistics.ts');
  const known = flags.all ? await allKnownFindings(env, onDamage) : (await file.read()).known;
  const reviewers = await reviewerStatistics(known, reviews, onDamage);
  const counts = ['reviews', 'raised', 'alone', 'fixed', 'dismissed', 'refuted', 'failures'] as const;
  const rows = reviewers.map((row) => [
    printableLine(row.name),
    ...counts.map((key) => `${row[key]}`),
    `${formatCount(row.seconds)} s`,
    ...spendingCells(row.usage),
  ]);
  const text = rows.length > 0 ? table([['reviewer', ...counts, 'time', 'tokens', 'cost'], ...rows]) : NOTHING_SAVED;
  return terminal.printListing(flags, { reviewers }, text);
}

const spendingCells = (usage: Usage | null) => [
  usage ? formatCount(usage.input_tokens + usage.output_tokens) : '-',
  usage?.cost_usd ? formatCost(usage.cost_usd) : '-',
];

function localTime(iso: string): string {
  const date = new Date(iso);
  const shifted = new Date(date.getTime() - date.getTimezoneOffset() * MINUTE);
  return (shifted.toJSON() ?? iso).slice(0, 16).replace('T', ' ');
}
