import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import type { Config } from '../../schemas/config.ts';
import type { Loop } from '../../schemas/fix-run.ts';
import { findRepository, requireRepository } from '../git/repository.ts';
import { UsageError } from '../platform/errors.ts';
import { unique } from '../platform/lists.ts';
import { some } from '../platform/text.ts';
import { loadLoop, saveLoop, withLoopLock } from './run-file.ts';
import { advance, decide, hasEnded } from './state-machine.ts';
import { type Context, type Driver, Pause } from './step.ts';
import { STEPS } from './steps/index.ts';
import { checkOut, ownCommits, sync, treeOf, untrackedIn } from './worktree.ts';

export const startLoop = (loop: Loop, driver: Driver): Promise<Loop> =>
  withLoopLock(driver.env, loop.id, async () => {
    // Saved before its id is shown, so that the id can always be resumed.
    await saveLoop(driver.env, loop);
    driver.say(
      `run ${loop.id}, on the new branch ${loop.branch}; if it is stopped, \`adversarial-review resume ${loop.id}\` continues`,
    );
    if (loop.rules.test) driver.say('--test runs code that a model wrote, with your rights');
    return drive(await contextOf(loop, driver));
  });

/** A person's word at a gate. With no verdict, the run only carries on. */
export type Word = {
  verdict?: 'approve' | 'reject';
  note?: string;
  reviewers?: Config['reviewers'];
  /** The state that the person was shown. If the run has moved on since, the word does not count. */
  about?: Loop;
};

export async function resumeLoop(id: string, { verdict, note, reviewers, about }: Word, driver: Driver): Promise<Loop> {
  await loadLoop(driver.env, id);
  return withLoopLock(driver.env, id, async () => {
    const loop = await loadLoop(driver.env, id);
    if (hasEnded(loop.ladder) || (about && !isDeepStrictEqual(about.ladder, loop.ladder))) return loop;
    const context = await contextOf(loop, driver);
    const atGate = loop.ladder.step === 'gate';
    const ending = verdict === 'reject' && !note;
    const tip = ending ? undefined : await ownCommits(context, atGate || loop.paused !== null);
    if (tip) {
      loop.head = tip;
      loop.ladder.trees.push(await treeOf(context.repository, tip));
      const untracked = await untrackedIn(context);
      if (untracked.length > 0)
        loop.notes.push(`the tests can see these files, which are not committed: ${some(untracked)}`);
    }
    if (note) loop.guidance.push(note);
    if (reviewers) loop.flags.reviewers = reviewers;

    const retrying = atGate && verdict === 'reject';
    const edited = tip !== undefined && (verdict !== undefined || !atGate);
    const decision = ending ? 'reject' : retrying ? 'retry' : edited ? 'edited' : verdict && 'approve';
    if (decision) loop.ladder = decide(loop.ladder, decision, loop.rules);
    // Without a verdict, a person's commits are adopted when one comes.
    return atGate && !decision ? loadLoop(driver.env, id) : drive(context);
  });
}

async function contextOf(loop: Loop, driver: Driver): Promise<Context> {
  if (!existsSync(loop.root))
    throw new UsageError(`the repository of run ${loop.id} is no longer at ${loop.root}; move it back`);
  return {
    ...driver,
    loop,
    repository: requireRepository(await findRepository(loop.root, driver.env, driver.signal), loop.root),
  };
}

/** Takes steps until the run ends or needs a person. The state is saved before each, so a kill loses only that step. */
async function drive(context: Context): Promise<Loop> {
  const { env, say } = context;
  let loop: Loop = { ...context.loop, paused: null };
  for (;;) {
    await saveLoop(env, loop);
    const { step } = loop.ladder;
    if (step !== 'check_out' && step !== 'rejected')
      await (existsSync(loop.worktree) ? sync : checkOut)({ ...context, loop });
    const { doing, take } = STEPS[step] ?? {};
    if (!doing || !take) return loop;

    say(doing);
    const [next, began] = [structuredClone(loop), performance.now()];
    try {
      const result = { ...(await take({ ...context, loop: next })), seconds: (performance.now() - began) / 1000 };
      loop = { ...next, notes: unique(next.notes), ladder: advance(next.ladder, result, next.rules) };
    } catch (error) {
      if (!(error instanceof Pause || error instanceof UsageError)) throw error;
      await saveLoop(env, { ...loop, paused: error.message });
      return { ...loop, paused: error.message };
    }
  }
}
