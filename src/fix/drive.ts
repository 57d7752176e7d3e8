// Starts and resumes a `fix` or `build` run: takes the steps that the state machine names until the run ends or needs a
// person. The run is saved before each step, so a kill loses only that step.

import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import type { FixRun, FixState } from '../../schemas/fix-run.ts';
import { findRepository, type Repository, requireRepository } from '../git/repository.ts';
import { treeOf } from '../git/revisions.ts';
import { splitArgs } from '../platform/args.ts';
import { type Context, withContext } from '../platform/context.ts';
import { UsageError } from '../platform/errors.ts';
import { unique } from '../platform/lists.ts';
import { listSome } from '../platform/text.ts';
import { loadRun, saveRun, withRunLock } from './run-file.ts';
import { advance, applyDecision, type Decision, hasEnded } from './state-machine.ts';
import { type FixContext, Pause, type StepOutcome } from './step.ts';
import { STEPS } from './steps/index.ts';
import { findMovedTip, removeBranchAndWorktree, resetWorktree, untrackedFiles } from './worktree.ts';

export const startRun = (run: FixRun, context: FixContext): Promise<FixRun> =>
  withRunLock(context.env, run.id, async () => {
    // The run is saved before its id is shown, so that the id can always be resumed.
    await saveRun(context.env, run);
    context.say(
      `run ${run.id}, on the new branch ${run.branch}; if it is stopped, \`adversarial-review resume ${run.id}\` continues`,
    );
    if (run.rules.test && !run.rules.sandbox)
      context.say('--test runs code that a model wrote, with your rights; --sandbox would confine it');
    return takeSteps(run, await openRepository(run, context), context);
  });

/** What a person answered at a gate. With no verdict, the run only carries on where it can. */
export type GateDecision = {
  verdict?: 'approve' | 'reject';
  note?: string;
  reviewers?: string[];
  /** The state that the person was shown. If the run has moved on since, the answer is ignored. */
  shown?: FixState;
};

export async function resumeRun(given: string, answer: GateDecision, context: FixContext): Promise<FixRun> {
  const { verdict, note, reviewers, shown } = answer;
  // An unknown id gets its error before a lock is made for it.
  const { id } = await loadRun(context.env, given);
  return withRunLock(context.env, id, async () => {
    const stored = await loadRun(context.env, id);
    if (hasEnded(stored.ladder) || (shown && !isDeepStrictEqual(shown, stored.ladder))) return stored;
    const repository = await openRepository(stored, context);
    const tip = verdict === 'reject' && !note ? undefined : await findMovedTip(stored, repository, context);
    const decision = decisionFor(answer, stored.ladder, tip !== undefined);
    // A person's commits are adopted only together with their verdict.
    if (stored.ladder.step === 'gate' && !decision) return stored;

    const run = tip ? await adoptCommit(stored, tip, repository, context) : stored;
    const resumed = {
      ...run,
      guidance: note ? [...run.guidance, note] : run.guidance,
      flags: reviewers ? { ...run.flags, reviewers } : run.flags,
      ladder: decision ? applyDecision(run.ladder, decision, run.rules) : run.ladder,
    };
    return takeSteps(resumed, repository, context);
  });
}

export function decisionFor({ verdict, note }: GateDecision, { step }: FixState, moved: boolean): Decision | undefined {
  if (verdict === 'reject' && !note) return 'reject';
  if (step !== 'gate') return moved ? 'edited' : undefined;
  if (verdict === 'reject') return 'retry';
  return verdict && (moved ? 'edited' : 'approve');
}

async function adoptCommit(run: FixRun, head: string, repository: Repository, context: Context): Promise<FixRun> {
  const untracked = await untrackedFiles(run, repository, context);
  const note = `the tests can see these files, which are not committed: ${listSome(untracked)}`;
  return {
    ...run,
    head,
    ladder: { ...run.ladder, trees: [...run.ladder.trees, await treeOf(repository, head)] },
    notes: untracked.length > 0 ? [...run.notes, note] : run.notes,
  };
}

async function openRepository({ id, root }: FixRun, context: Context): Promise<Repository> {
  if (!existsSync(root)) throw new UsageError(`the repository of run ${id} is no longer at ${root}; move it back`);
  return requireRepository(await findRepository(root, context), root);
}

async function takeSteps(first: FixRun, repository: Repository, context: FixContext): Promise<FixRun> {
  let run: FixRun = { ...first, paused: null };
  for (;;) {
    await saveRun(context.env, run);
    const name = run.ladder.step;
    const step = STEPS[name];
    const hasNothingToRun = step?.command !== undefined && !run.rules[step.command];
    const needsNoReset = name === 'check_out' || name === 'rejected' || hasNothingToRun;
    const kept = needsNoReset ? [] : await resetWorktree(run, repository, context);
    if (kept.length > 0) {
      for (const note of kept) context.say(note);
      run = { ...run, notes: [...run.notes, ...kept] };
      await saveRun(context.env, run);
    }
    if (!step || run.paused !== null) return stopRun(run, repository, context);

    if (!hasNothingToRun) context.say(step.doing);
    const before = run;
    run = await context.log.step(name, () => takeStep((own) => step.take(before, repository, own), before, context));
  }
}

/** Records what the run has edited so far. One that has ended without an edit leaves nothing behind. */
async function stopRun(run: FixRun, repository: Repository, context: FixContext): Promise<FixRun> {
  const [start = run.head, ...edits] = run.ladder.trees;
  const diffTree = splitArgs('diff-tree -r -M --stat=100 --stat-count=30');
  const diffstat = await repository.git.maybe([...diffTree, start, run.head]);
  const leftovers =
    hasEnded(run.ladder) && edits.length === 0 ? await removeBranchAndWorktree(run, repository, context) : undefined;
  const stopped = { ...run, diffstat, removed: leftovers?.removed, notes: [...run.notes, ...(leftovers?.notes ?? [])] };
  await saveRun(context.env, stopped);
  return stopped;
}

export async function takeStep(take: (own: FixContext) => Promise<StepOutcome>, run: FixRun, context: FixContext) {
  const started = performance.now();
  try {
    // Each step has its own clean-up, so that its temp folder does not last for the whole run.
    const outcome = await withContext(context, (own) => take({ ...context, ...own }));
    const { changes, notes = [], ...result } = outcome;
    const ladder = advance(run.ladder, { ...result, seconds: (performance.now() - started) / 1000 }, run.rules);
    return { ...run, ...changes, ladder, notes: unique([...run.notes, ...notes]) };
  } catch (error) {
    if (error instanceof Pause || error instanceof UsageError) return { ...run, paused: error.message };
    throw error;
  }
}
