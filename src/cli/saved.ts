// What the commands that read saved reviews share: where the user is, and which review an argument means.

import { existsSync } from 'node:fs';
import { addAbortSignal } from 'node:stream';
import type { Report } from '../../schemas/report.ts';
import { isPullRequestTarget } from '../forge/index.ts';
import { findRepository, resolveRepoDir } from '../git/repository.ts';
import { openLedger } from '../history/ledger-file.ts';
import { listSavedReviews, readSavedReport, type SavedReview } from '../history/saved-reviews.ts';
import { repositoryKey } from '../history/subject.ts';
import { messageOf, UsageError } from '../platform/errors.ts';
import { findById } from '../platform/ids.ts';
import { readText } from '../platform/read-text.ts';

import type { CommandContext } from './command.ts';

export type History = Awaited<ReturnType<typeof openHistory>>;

/**
 * `all` has every saved review, `here` those of this repository and `onBranch` those that were made from this branch, all
 * newest first.
 */
export async function openHistory(repoDir: string | undefined, context: CommandContext) {
  const folder = await resolveRepoDir(repoDir);
  const onDamage = (error: unknown) => context.terminal.say(`warning: ${messageOf(error)}`);
  const [repository, all] = await Promise.all([
    findRepository(folder, context),
    listSavedReviews(context.env, onDamage),
  ]);
  const file = await openLedger(context.env, { folder, repository });
  const { paths = [repositoryKey({ folder, repository })] } = (await file.read().catch(() => undefined)) ?? {};
  const here = all.filter((review) => paths.includes(review.repository));
  // Earlier releases did not note from which branch a pull request was reviewed.
  const onBranch = here.filter(({ checkout, branch, target, worker }) =>
    checkout ? checkout === file.checkout && !worker : branch === file.branch || isPullRequestTarget(target),
  );
  return { folder, repository, file, all, here, onBranch, onDamage };
}

/** Returns undefined if the argument names a file. Without an argument, it returns this branch's latest review. */
export function findSavedReview(
  argument: string | undefined,
  { all, here, onBranch }: History,
): SavedReview | undefined {
  if (argument === undefined) {
    if (onBranch[0]) return onBranch[0];
    throw new UsageError(
      `no review of this ${here.length > 0 ? 'branch' : 'repository'} is saved; make one with \`adversarial-review run\`, or name a review or a report file`,
    );
  }
  if (!/^[0-9a-f]+$/i.test(argument) || existsSync(argument)) return undefined;
  const review = findById(here, ({ id }) => id, argument) ?? findById(all, ({ id }) => id, argument);
  if (review) return review;
  throw new UsageError(
    `"${argument}" is neither a file nor the id of a saved review; \`adversarial-review history\` lists them, and \`status\` the runs of \`fix\``,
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
