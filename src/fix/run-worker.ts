// Has a worker carry out one task, and commits what it edited. The worker gets the same masked snapshot and the same
// runner as a reviewer, so it never touches the run's real worktree.

import type { FixRun } from '../../schemas/fix-run.ts';
import { diffTrees } from '../change/diff-trees.ts';
import { isPlaceForTest } from '../follow-up/keep-test.ts';
import { MODE } from '../git/blobs.ts';
import type { Repository } from '../git/repository.ts';
import { treeOf } from '../git/revisions.ts';
import { startSaving } from '../history/save-review.ts';
import { branchSubject } from '../history/subject.ts';
import { type WorkerTask, workerBrief } from '../plan/briefs/worker.ts';
import { textAt } from '../platform/json.ts';
import { unique } from '../platform/lists.ts';
import { KB } from '../platform/read-text.ts';
import { maskSecrets } from '../platform/secrets.ts';
import { clip } from '../platform/text.ts';
import { describeWarnings } from '../report/warnings.ts';
import { createRunner, loadRequest } from '../request.ts';
import { objectsWith } from '../reviewers/reply-fields.ts';
import { blockedPaths } from '../sandbox/trees.ts';
import { prepareWorkspace } from '../workspace/prepare.ts';
import { chooseWorkers } from './choose-workers.ts';
import { collectEdits } from './collect-edits.ts';
import { commitEdits } from './commit.ts';
import { branchOptions, type FixContext, Pause, type StepOutcome, tokensOf } from './step.ts';
import { findWeakenedTests } from './weakened-tests.ts';
import { findWorktree } from './worktree.ts';

export type Assignment = {
  as: 'worker' | 'rescuer';
  task: WorkerTask;
  /** The commit message, for a task that edits. */
  message?: string;
  /** Tests to commit with the edit, where the branch has no such file. */
  tests?: { path: string; content: string }[];
};

export async function runWorker(
  { as, task, message, tests = [] }: Assignment,
  run: FixRun,
  repository: Repository,
  context: FixContext,
): Promise<StepOutcome & { summary: string }> {
  const request = await loadRequest(branchOptions(run, context), context, { limitTime: false });
  const { change, settings } = request;
  const worker = chooseWorkers(request, run.authors, context.env)[as];
  const workspace = await prepareWorkspace(request);
  const mask = settings.secrets === 'mask' ? maskSecrets : (text: string) => text;
  const sections = task.sections.map(({ name, text }) => ({ name, text: mask(text) }));
  const brief = workerBrief({ ...task, sections }, workspace.files, run.guidance, settings.brief_kb * KB);

  const seat = { reviewer: worker, access: task.access, label: as, ...brief };
  const subject = branchSubject(run.branch);
  const about = { repository: repository.commonDir, subject, branch: run.branch, target: as, head: run.head };
  const saver = settings.save
    ? await startSaving({ ...about, checkout: subject }, settings, context, worker.name)
    : undefined;
  const runner = createRunner(request, context, { onCall: saver?.saveCall });
  const [result] = await runner.run([seat], { read: readSummary });
  await saver?.finishWork(result?.seconds ?? 0, runner.spending().get(worker.name));
  context.signal?.throwIfAborted();
  if (result?.status !== 'ok') throw new Pause(`the ${as}, ${worker.name}, failed: ${result?.reason}`);
  const outcome = {
    summary: clip(result.replies.at(-1) ?? '', 20_000),
    tokens: tokensOf(result.usage),
    changes: { authors: unique([...run.authors, result.vendor]) },
    notes: describeWarnings([...change.warnings, ...workspace.warnings, ...result.warnings]),
  };
  if (!message) return outcome;

  const worktree = await findWorktree(run, repository, context);
  if (!worktree) throw new Pause(`${run.worktree} was removed while the ${as} worked`);
  const { edits, refusals } = await collectEdits(workspace, change.scratch.checkout, worktree.git);
  const isBlocked = blockedPaths([...workspace.snapshot.modes.keys()]);
  // Without an edit, the branch has to stay as it is, so that the run sees that the worker has stalled.
  for (const { path, content } of edits.size > 0 ? tests : []) {
    if (!isPlaceForTest(path) || isBlocked(path)) refusals.push(`the test ${path} was not kept, because of its path`);
    else if (!workspace.snapshot.modes.has(path)) edits.set(path, { mode: MODE.file, content: Buffer.from(content) });
  }
  const signed = `${message}\n\nWritten by ${worker.name} as ${as} in adversarial-review run ${run.id}.`;
  const head = await commitEdits(repository, run.head, edits, signed, change.scratch.folder);
  const weakened = findWeakenedTests(await change.loadFiles(await diffTrees(change.scratch, run.head, head)));
  return {
    ...outcome,
    tree: await treeOf(repository, head),
    concerns: weakened.length > 0 ? ['weakened_tests'] : [],
    changes: { ...outcome.changes, head, weakenings: [...run.weakenings, ...weakened] },
    notes: [...outcome.notes, ...refusals],
  };
}

/** What counts is the edit, so any reply will do. */
const readSummary = (text: string) => ({ value: textAt(objectsWith('summary', text).at(-1), 'summary') ?? text });
