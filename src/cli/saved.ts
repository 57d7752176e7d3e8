// What the commands that read saved reviews share: where the user is, and which review an argument means.

import { existsSync } from 'node:fs';
import { addAbortSignal } from 'node:stream';
import type { Report } from '../../schemas/report.ts';
import { type History, readHistory, reviewWithId } from '../history/open-history.ts';
import type { SubjectFlags } from '../history/open-subject.ts';
import { readSavedReport, type SavedReview } from '../history/saved-reviews.ts';
import { messageOf, UsageError } from '../platform/errors.ts';
import { readText } from '../platform/read-text.ts';

import type { CommandContext } from './command.ts';

export const openHistory = (repoDir: string | undefined, context: CommandContext) =>
  readHistory(repoDir, (error) => context.terminal.say(`warning: ${messageOf(error)}`), context);

/** For the `findings` commands. */
export async function openFindings(flags: SubjectFlags, context: CommandContext) {
  const { openSubject } = await import('../history/open-subject.ts');
  return openSubject(await openHistory(flags.repoDir, context), flags, context);
}

export const looksLikeId = (argument: string) => /^[0-9a-f]+$/i.test(argument) && !existsSync(argument);

/** Returns undefined if the argument names a file. Without an argument, it returns this branch's latest review. */
export function findSavedReview(argument: string | undefined, history: History): SavedReview | undefined {
  const { here, onBranch } = history;
  if (argument === undefined) {
    if (onBranch[0]) return onBranch[0];
    throw new UsageError(
      `no review of this ${here.length > 0 ? 'branch' : 'repository'} is saved; make one with \`adversarial-review run\`, or name a review or a report file`,
    );
  }
  if (!looksLikeId(argument)) return undefined;
  const review = reviewWithId(argument, history);
  if (review) return review;
  throw new UsageError(
    `"${argument}" is neither a file nor the id of a saved review or a finding; \`adversarial-review history\` lists the reviews, and \`status\` the runs of \`fix\``,
  );
}

/** A report from a saved review or a file, where `-` is stdin. A file's `review` is the one that its `run_id` names. */
export async function readReport(
  argument: string | undefined,
  history: History,
  { terminal, signal }: CommandContext,
): Promise<{ report: Report; review?: SavedReview }> {
  const review = findSavedReview(argument, history);
  if (review) return { report: await readSavedReport(review), review };
  const { parseReport, REPORT_LIMIT } = await import('../report/read-report.ts');
  const file = argument ?? '';
  const source = file === '-' ? addAbortSignal(signal, terminal.host.stdin) : file;
  const report = parseReport(await readText(source, REPORT_LIMIT, file), file);
  return { report, review: history.all.find(({ id }) => id === report.run_id) };
}
