// Saves a review while it runs: each call as soon as it ends, so that a kill loses none, and then the report and the diff.

import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import type { Report } from '../../schemas/report.ts';
import type { ReviewSummary, SavedCall, SavedDiff } from '../../schemas/saved-review.ts';
import type { ChangedFile } from '../change/change.ts';
import type { Settings } from '../config/settings.ts';
import type { Context } from '../platform/context.ts';
import { messageOf } from '../platform/errors.ts';
import { sum } from '../platform/lists.ts';
import { MB } from '../platform/read-text.ts';
import { maskAll, maskSecrets, maskWithPrefixes } from '../platform/secrets.ts';
import { makePrivateFolder, writePrivate, writeStored } from '../platform/stored-file.ts';
import { addWarnings } from '../report/warnings.ts';
import { type Spending, totalUsage } from '../reviewers/runner.ts';
import { callFile, FILES, folderFor, removeOldReviews, removeSavedReview, reviewsFolder } from './saved-reviews.ts';

type ReviewSaver = {
  /** False if not even its folder could be made. */
  isOpen: boolean;
  saveCall: (call: Omit<SavedCall, 'version'>) => Promise<void>;
  /** Returns the report with its `run_id`, or with a warning if it could not be saved. */
  finish(report: Report, diff: SavedDiff): Promise<Report>;
  /** For the calls of a worker, which have no report. */
  finishWork(seconds: number, spent: Spending | undefined): Promise<unknown>;
};

export type About = Pick<ReviewSummary, 'repository' | 'subject' | 'checkout' | 'branch' | 'target' | 'head'>;

/**
 * The review is listed as unfinished from the start, so that an earlier one cannot pass for it if it is killed. Nothing
 * here throws, because the review has been paid for. Secrets are masked in all of it, even if reviewers may see them.
 */
export async function startSaving(
  about: About,
  { secrets }: Pick<Settings, 'secrets'>,
  { env, signal, addCleanup }: Context,
  worker?: string,
): Promise<ReviewSaver> {
  const id = randomBytes(4).toString('hex');
  const asWork = (seconds: number) => (worker === undefined ? {} : { worker: { name: worker, seconds } });
  const unfinished: ReviewSummary = {
    version: 1,
    id,
    started: new Date().toISOString(),
    ...about,
    verdict: null,
    findings: 0,
    calls: 0,
    usage: null,
    ...asWork(0),
  };
  const folder = folderFor(env, unfinished);
  const write = (name: string, value: { version: 1 }) => writeStored(join(folder, name), value);
  const open = async () => {
    await makePrivateFolder(folder);
    // A home folder can be a git repository, whose next review must not take in the saved ones.
    await writePrivate(join(reviewsFolder(env), '.gitignore'), '*\n');
    await write(FILES.summary, unfinished);
  };
  const opened = open();
  let failure: unknown;
  const attempt = (work: () => Promise<unknown>) =>
    opened.then(work).then(
      () => true,
      (error: unknown) => {
        failure ??= error;
        return false;
      },
    );
  let callCount = 0;
  let isFinished = false;
  const isOpen = await attempt(async () => {});
  // A review that was refused before its first call never took place.
  addCleanup(async () => callCount > 0 || isFinished || signal?.aborted || attempt(() => removeSavedReview(folder)));

  return {
    isOpen,
    async saveCall(call) {
      const name = callFile(++callCount);
      const brief = secrets === 'mask' ? call.brief : maskWithPrefixes(call.brief);
      await attempt(() => write(name, withOutputMasked({ version: 1, ...call, brief })));
    },
    finishWork: (seconds, spent) =>
      attempt(() => write(FILES.summary, { ...unfinished, ...spent, ...asWork(seconds) })),
    async finish(report, diff) {
      isFinished = true;
      const withId = { ...report, run_id: id };
      const { verdict, findings, reviewers } = report;
      const summary: ReviewSummary = {
        ...unfinished,
        verdict,
        findings: findings.length,
        calls: sum(reviewers.map(({ calls = 0 }) => calls)),
        usage: totalUsage(reviewers.map(({ usage }) => usage)),
      };
      const saved = await attempt(async () => {
        await Promise.all([
          write(FILES.report, secrets === 'mask' ? withId : maskAll(withId)),
          write(FILES.diff, diff),
        ]);
        await write(FILES.summary, summary);
      });
      await attempt(() => removeOldReviews(env, folder));
      return addWarnings(
        saved ? withId : report,
        failure ? [{ code: 'review_not_saved', reason: messageOf(failure) }] : [],
      );
    },
  };
}

/** A CLI may print its own key in an error. The brief has been masked already. */
export function withOutputMasked(call: SavedCall): SavedCall {
  const { reply, stdout, stderr, opened, failure } = call;
  return {
    ...call,
    reply: maskSecrets(shortened(reply)),
    stdout: maskSecrets(shortened(stdout)),
    stderr: maskSecrets(shortened(stderr)),
    opened: opened?.map(maskSecrets),
    failure: failure && { ...failure, reason: maskSecrets(failure.reason) },
  };
}

const KEPT_AT_EACH_END = MB;

/** The word at each cut goes too, because half of a secret would not be recognised. */
function shortened(text: string): string {
  if (text.length <= 2 * KEPT_AT_EACH_END) return text;
  const start = text.slice(0, KEPT_AT_EACH_END);
  const end = text.slice(-KEPT_AT_EACH_END);
  const whole = `${start.slice(0, start.lastIndexOf(' ') + 1)}\n[the middle was not saved]\n${end.slice(end.indexOf(' '))}`;
  return whole.toWellFormed();
}

const MAX_DIFF_LENGTH = 10 * MB;

/** A file that would take the diff over the limit is listed without its hunks. */
export function toSavedDiff(files: ChangedFile[]): SavedDiff {
  let room = MAX_DIFF_LENGTH;
  return {
    version: 1,
    files: files.map(({ path, oldPath, status, added, removed, hunks }) => {
      const length = sum(hunks.map(({ lines }) => sum(lines.map((line) => line.length + 1))));
      const kept =
        length <= room
          ? hunks.map(({ oldStart, newStart, heading, lines }) => ({ oldStart, newStart, heading, lines }))
          : [];
      if (kept.length > 0) room -= length;
      return { path, oldPath, status, added, removed, hunks: kept };
    }),
  };
}
