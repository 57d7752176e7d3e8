import type { Env } from '../../backends/backend.ts';
import type { Settings } from '../config/settings.ts';
import { UsageError } from '../platform/errors.ts';
import { unique } from '../platform/lists.ts';
import { insidersOf } from '../reviewers/identity.ts';
import { type Reviewer, reviewerNamed, roster } from '../reviewers/select.ts';

/** Who edits and who may review, under the settings of the change's tier. */
export function castRoles(settings: Settings, env: Env, self: string | null, authors: string[]) {
  const { worker: workerName, worker_model, rescuer: rescuerName, rescuer_model, allow_same_vendor } = settings.fix;
  if (!workerName) throw new UsageError('name the CLI that edits with --worker');
  const editor = (name: string, model: string | undefined) =>
    canEdit(reviewerNamed(name, model ? { ...settings, models: { [name]: model } } : settings, env));
  const reviewersBesides = (vendors: string[]) =>
    roster(settings, env, { self, vendors: insidersOf(self, vendors) }, []).filter(({ excused }) => !excused);

  const worker = editor(workerName, worker_model);
  const barred = allow_same_vendor ? [] : [worker.vendor];
  const reviewers = reviewersBesides(barred);
  if (reviewers.length === 0) {
    throw new UsageError(
      allow_same_vendor
        ? 'no reviewer is available; see `adversarial-review detect`'
        : `no reviewer is from another vendor than the worker (${worker.vendor}); add one with --reviewers, or pass --allow-same-vendor`,
    );
  }

  // Unless told otherwise, a vendor that the reviewers can spare rescues, or else the worker at high effort.
  const spare = unique(reviewers.map(({ vendor }) => vendor)).length > 1 && !rescuer_model;
  const other = spare
    ? reviewers.find(({ backend, vendor }) => backend.access.includes('edit') && vendor !== worker.vendor)
    : undefined;
  const rescuer =
    rescuerName || rescuer_model
      ? editor(rescuerName ?? workerName, rescuer_model)
      : (other ?? { ...worker, effort: 'high' });

  // A rescuer goes on reviewing only if nobody else can. Its result goes to a person either way.
  const allAuthors = allow_same_vendor ? [] : unique([...barred, ...authors]);
  return { worker, rescuer, barred: reviewersBesides(allAuthors).length > 0 ? allAuthors : barred };
}

function canEdit(reviewer: Reviewer): Reviewer {
  if (!reviewer.backend.access.includes('edit'))
    throw new UsageError(`${reviewer.name} can only review; choose codex, copilot, gemini, grok or claude to edit`);
  if (reviewer.excused) throw new UsageError(`${reviewer.name} is ${reviewer.excused.reason}`);
  return reviewer;
}
