// Decides who edits in a `fix` or `build` run, who takes over when that fails, and whose reviews do not count.

import type { Env } from '../platform/env.ts';
import { UsageError } from '../platform/errors.ts';
import { unique } from '../platform/lists.ts';
import type { ReviewRequest } from '../request.ts';
import {
  type Authors,
  authorsOf,
  available,
  type Reviewer,
  reviewerNamed,
  selectReviewers,
} from '../reviewers/select.ts';

type Workers = { worker: Reviewer; rescuer: Reviewer; authors: Authors };

/** `editedBy` lists the vendors whose models have edited the branch so far. */
export function chooseWorkers(
  { settings, authors: { caller } }: Pick<ReviewRequest, 'settings' | 'authors'>,
  editedBy: string[],
  env: Env,
): Workers {
  const { worker: workerName, worker_model, rescuer: rescuerName, rescuer_model, allow_same_vendor } = settings.fix;
  if (!workerName) throw new UsageError('name the CLI that edits with --worker');
  const editor = (name: string, model: string | undefined) =>
    requireEditor(reviewerNamed(name, model ? { ...settings, models: { [name]: model } } : settings, env));
  const authorsWith = (vendors: string[]) => authorsOf(caller, allow_same_vendor ? [] : vendors);
  const reviewersFor = (authors: Authors) => available(selectReviewers(settings, authors, env).reviewers);

  const worker = editor(workerName, worker_model);
  const workerOnly = authorsWith([worker.vendor]);
  const reviewers = reviewersFor(workerOnly);
  if (reviewers.length === 0) {
    throw new UsageError(
      allow_same_vendor
        ? 'no reviewer is available; see `adversarial-review detect`'
        : `no reviewer is from another vendor than the worker (${worker.vendor}); add one with --reviewers, or pass --allow-same-vendor`,
    );
  }
  const rescuer =
    rescuerName || rescuer_model ? editor(rescuerName ?? workerName, rescuer_model) : defaultRescuer(worker, reviewers);

  // A rescuer goes on reviewing only if nobody else can. A person has to approve a rescue either way.
  const allEditors = authorsWith([worker.vendor, ...editedBy]);
  return { worker, rescuer, authors: reviewersFor(allEditors).length > 0 ? allEditors : workerOnly };
}

/** Another vendor, if that leaves one to review. Otherwise the worker again, at high effort. */
function defaultRescuer(worker: Reviewer, reviewers: Reviewer[]): Reviewer {
  const canSpareOne = unique(reviewers.map(({ vendor }) => vendor)).length > 1;
  const other = reviewers.find(({ backend, vendor }) => backend.access.includes('edit') && vendor !== worker.vendor);
  return canSpareOne && other ? other : { ...worker, effort: 'high' };
}

function requireEditor(reviewer: Reviewer): Reviewer {
  if (!reviewer.backend.access.includes('edit')) {
    throw new UsageError(`${reviewer.name} can only review; choose codex, copilot, gemini, grok or claude to edit`);
  }
  if (reviewer.skipped) throw new UsageError(`${reviewer.name} is ${reviewer.skipped.reason}`);
  return reviewer;
}
