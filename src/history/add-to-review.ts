// Adds to a saved review after it has ended. Two commands may do so at once, so each holds the review's lock.

import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Finding } from '../../schemas/report.ts';
import { reviewSummarySchema, type SavedCall, type SavedQuestion } from '../../schemas/saved-review.ts';
import { byRank } from '../findings/merge.ts';
import { readStored, withLock, writeStored } from '../platform/stored-file.ts';
import { totalUsage } from '../reviewers/runner.ts';
import { withOutputMasked } from './save-review.ts';
import { callFile, FILES, isCallFile, readSavedQuestions, readSavedReport, type SavedReview } from './saved-reviews.ts';

const LOCK_WAIT_MS = 20_000;

const locked = ({ folder }: SavedReview, work: () => Promise<void>) =>
  withLock(join(folder, FILES.summary), LOCK_WAIT_MS, work);

/** The call is listed by `show --log`, and counted by `history`. */
export const addCall = (review: SavedReview, call: Omit<SavedCall, 'version'>) =>
  locked(review, async () => {
    const { folder } = review;
    const number = (await readdir(folder)).filter(isCallFile).length + 1;
    await writeStored(join(folder, callFile(number)), withOutputMasked({ version: 1, ...call }));
    const summary = await readStored(join(folder, FILES.summary), reviewSummarySchema);
    if (!summary) return;
    const counted = { ...summary, calls: summary.calls + 1, usage: totalUsage([summary.usage, call.usage]) };
    await writeStored(join(folder, FILES.summary), counted);
  });

export const addQuestion = (review: SavedReview, question: SavedQuestion) =>
  locked(review, async () => {
    const all = { version: 1, questions: [...(await readSavedQuestions(review)), question] };
    await writeStored(join(review.folder, FILES.questions), all);
  });

/** `withProof` returns a finding with the proof that it is to have. No proof changes the verdict. */
export const addProofs = (review: SavedReview, withProof: <T extends Finding>(finding: T) => T) =>
  locked(review, async () => {
    const report = await readSavedReport(review);
    const findings = report.findings.map(withProof).sort(byRank);
    const proved = { ...report, findings, set_aside: report.set_aside.map(withProof) };
    await writeStored(join(review.folder, FILES.report), proved);
  });
