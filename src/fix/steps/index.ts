// The steps of a `fix` or `build` run, by the name that the state machine gives them.
import type { FixState } from '../../../schemas/fix-run.ts';
import type { Step } from '../step.ts';
import { resetWorktree } from '../worktree.ts';
import { publish } from './publish.ts';
import { reviewBranch, reviewPlan } from './review.ts';
import { runBaseline, runSetup, runTests } from './user-commands.ts';
import { fixAs, writePlan, writeTests } from './work.ts';

const checkOut: Step = async (run, repository, context) => ({ notes: await resetWorktree(run, repository, context) });

/** `doing` is the progress line, which is left out if the user gave no such `command`. A state that has no step here is one in which the run stops. */
export const STEPS: Partial<Record<FixState['step'], { doing: string; command?: 'setup' | 'test'; take: Step }>> = {
  check_out: { doing: 'making the branch and its worktree', take: checkOut },
  set_up: { doing: 'setting up', command: 'setup', take: runSetup },
  baseline: { doing: 'running the tests as a baseline', command: 'test', take: runBaseline },
  plan: { doing: 'planning', take: writePlan },
  review_plan: { doing: 'reviewing the plan', take: reviewPlan },
  write_tests: { doing: 'writing tests', take: writeTests },
  see_tests_fail: { doing: 'checking that the new tests fail', take: runTests },
  work: { doing: 'the worker is editing', take: fixAs('worker') },
  rescue: { doing: 'the rescuer is editing', take: fixAs('rescuer') },
  test: { doing: 'running the tests', command: 'test', take: runTests },
  review: { doing: 'reviewing', take: reviewBranch },
  publish: { doing: 'pushing, and opening a draft pull request', take: publish },
};
