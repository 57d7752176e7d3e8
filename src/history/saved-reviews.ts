// Finds, reads and removes the saved reviews in the user's state folder. Each has a folder of its own, so runs need
// no lock, and a review exists for as long as its summary does.

import { readdirSync, statSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { type Report, reportSchema } from '../../schemas/report.ts';
import {
  type ReviewSummary,
  reviewSummarySchema,
  type SavedCall,
  savedCallSchema,
  savedDiffSchema,
  savedQuestionsSchema,
} from '../../schemas/saved-review.ts';
import { type Env, stateFolder } from '../platform/env.ts';
import { ifMissing, UsageError } from '../platform/errors.ts';
import { MB } from '../platform/read-text.ts';
import { readStored } from '../platform/stored-file.ts';
import { recheckVerdict } from '../report/verdict.ts';

export type SavedReview = ReviewSummary & { folder: string };

export const FILES = {
  summary: 'summary.json',
  report: 'report.json',
  diff: 'diff.json',
  questions: 'questions.json',
  page: 'page.html',
};

export const callFile = (number: number) => `call-${`${number}`.padStart(5, '0')}.json`;

export const isCallFile = (name: string) => /^call-\d+\.json$/.test(name);

export const reviewsFolder = (env: Env) => join(stateFolder(env), 'reviews');

/** The name starts with the time, so that the folders can be put in order without opening them. */
export const folderFor = (env: Env, { started, id }: ReviewSummary) =>
  join(reviewsFolder(env), `${started.replace(/\D/g, '')}-${id}`);

async function foldersNewestFirst(env: Env): Promise<string[]> {
  const names = (await readdir(reviewsFolder(env)).catch(ifMissing)) ?? [];
  return names
    .filter((name) => /^\d+-\w+$/.test(name))
    .sort()
    .reverse()
    .map((name) => join(reviewsFolder(env), name));
}

/** Is told of each file that cannot be read. One damaged review does not hide the others. */
export type OnDamage = (error: unknown) => void;

/** Newest first. */
export async function listSavedReviews(env: Env, onDamage: OnDamage): Promise<SavedReview[]> {
  const read = async (folder: string) => {
    const summary = await readStored(join(folder, FILES.summary), reviewSummarySchema).catch(onDamage);
    return summary ? { ...summary, folder } : [];
  };
  return (await Promise.all((await foldersNewestFirst(env)).map(read))).flat();
}

export async function readSavedReport({ folder, id, worker }: SavedReview): Promise<Report> {
  const report = await readStored(join(folder, FILES.report), reportSchema);
  if (report) return recheckVerdict(report);
  const cause = worker ? "it holds a worker's calls" : 'it is still running or was killed';
  throw new UsageError(
    `review ${id} has no report, because ${cause}; \`adversarial-review show ${id} --log ${worker?.name ?? 'REVIEWER'}\` prints what was said`,
  );
}

/** One at a time, so that a long history is never in memory at once. Reviews without a report are passed over. */
export async function* savedReports(reviews: SavedReview[], onDamage: OnDamage) {
  for (const review of reviews) {
    const report = await readStored(join(review.folder, FILES.report), reportSchema).catch(onDamage);
    if (report) yield { review, report };
  }
}

export const readSavedDiff = ({ folder }: SavedReview) => readStored(join(folder, FILES.diff), savedDiffSchema);

export const readSavedQuestions = async ({ folder }: SavedReview) =>
  (await readStored(join(folder, FILES.questions), savedQuestionsSchema))?.questions ?? [];

/** In the order in which they ended. */
export async function readSavedCalls({ folder }: SavedReview): Promise<SavedCall[]> {
  const calls: SavedCall[] = [];
  for (const name of (await readdir(folder)).filter(isCallFile).sort()) {
    const call = await readStored(join(folder, name), savedCallSchema);
    if (call) calls.push(call);
  }
  return calls;
}

/** The summary goes first, so that a kill does not leave half a review in the list. */
export async function removeSavedReview(folder: string): Promise<void> {
  await rm(join(folder, FILES.summary), { force: true });
  await rm(folder, { recursive: true, force: true });
}

const MAX_REVIEWS = 100;
const MAX_BYTES = 500 * MB;

/** Removes the oldest reviews beyond the limits, of whichever repository, but never the one in `keep`. */
export async function removeOldReviews(env: Env, keep: string): Promise<void> {
  let bytes = 0;
  for (const [index, folder] of (await foldersNewestFirst(env)).entries()) {
    bytes += sizeOf(folder);
    if (folder !== keep && (index >= MAX_REVIEWS || bytes > MAX_BYTES)) await removeSavedReview(folder);
  }
}

/** Another run may be removing the same folder. */
function sizeOf(folder: string): number {
  try {
    return readdirSync(folder).reduce((total, name) => total + statSync(join(folder, name)).size, 0);
  } catch (error) {
    return ifMissing(error) ?? 0;
  }
}
