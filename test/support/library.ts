// Reviews that start only the processes that a test is about. A whole review through the CLI starts about twenty.
import { dirname, join } from 'node:path';
import { reportSchema } from '../../schemas/report.ts';
import { review } from '../../src/index.ts';
import { NO_MEMORY } from '../../src/known/memory.ts';
import { withContext } from '../../src/platform/context.ts';
import { addWarnings } from '../../src/report/warnings.ts';
import { loadRequest, type ReviewOptions } from '../../src/request.ts';
import { runReview } from '../../src/review.ts';
import type { Seat } from '../../src/reviewers/runner.ts';
import type { TestBox } from './box.ts';
import {
  type Answer,
  type FileTexts,
  patchesOf,
  planOf,
  replyText,
  reviewInMemory,
  scriptedRunner,
  workspaceOf,
} from './in-memory.ts';
import { AFTER } from './planted-bug.ts';

const envOf = (box: TestBox, { env }: ReviewOptions) => ({ ...box.env, ...env });

/** Only the first step of a review: the change in the box's repository, and its settings. */
export const load = (box: TestBox, options: ReviewOptions = {}) =>
  withContext({ env: envOf(box, options) }, (context) => loadRequest({ repoDir: box.repo, ...options }, context));

/** Loads the change with git, and reviews its diff in memory, without a snapshot. The reviewers find nothing. */
export async function reviewLoaded(box: TestBox, options: ReviewOptions = {}) {
  const { change, settings } = await load(box, options);
  const { files, description, guidelines } = change;
  const workspace = { ...workspaceOf({}, files), description, guidelines };
  const plan = planOf(workspace, settings);
  const { report } = await reviewInMemory(workspace, plan, () => replyText());
  reportSchema.parse(report);
  return { ...addWarnings(report, change.warnings), brief: plan.seats[0]?.brief ?? '' };
}

/** Runs the whole pipeline with a script in place of the CLI. Beside the report, it gives all that the reviewer could read. */
export function reviewScripted(
  box: TestBox,
  options: ReviewOptions = {},
  script: (seat: Seat, folder: string) => Answer = () => replyText(),
) {
  return withContext({ env: envOf(box.executable('codex', 'exit 1'), options) }, async (context) => {
    const request = await loadRequest({ repoDir: box.repo, ...options }, context);
    const folder = dirname(request.change.scratch.checkout);
    const briefs: string[] = [];
    const runner = scriptedRunner((seat) => (briefs.push(seat.brief), script(seat, folder)));
    const { report } = await runReview(request, NO_MEMORY, runner, context);
    reportSchema.parse(report);
    const [tree, base] = [box.contents(join(folder, 'checkout')), box.contents(join(folder, 'base'))];
    return { ...report, briefs, brief: briefs[0] ?? '', tree, base };
  });
}

/** The options for a patch that adds these files. It is read outside a repository, so git has next to nothing to do. */
export const adding = (box: TestBox, files: FileTexts = { 'users.py': AFTER }): ReviewOptions => ({
  repoDir: box.root,
  diff: patchesOf({}, files).join(''),
});

/** Has the box's stand-ins, as real processes, review a patch that plants `BUG`. */
export async function reviewPatch(box: TestBox, options: ReviewOptions = {}) {
  const report = await review({ ...adding(box), ...options, env: envOf(box, options) });
  reportSchema.parse(report);
  return report;
}
