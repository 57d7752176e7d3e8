// What one step of a `fix` or `build` run is given, and what it returns.

import type { FixRun } from '../../schemas/fix-run.ts';
import type { Usage } from '../../schemas/report.ts';
import { configToOptions } from '../config/options.ts';
import type { Repository } from '../git/repository.ts';
import type { Context } from '../platform/context.ts';
import type { ReviewOptions } from '../request.ts';
import type { ReviewListener } from '../reviewers/events.ts';
import type { StepResult } from './state-machine.ts';

/** The context of a run, with the functions that tell the user how it is going. */
export type FixContext = Context & { onEvent?: ReviewListener; say: (line: string) => void };

export type Step = (run: FixRun, repository: Repository, context: FixContext) => Promise<StepOutcome>;

/** How the step ended, for the state machine, and what to record in the run. Nothing is recorded if a step throws. */
export type StepOutcome = StepResult & { changes?: Partial<FixRun>; notes?: string[] };

/** A step could not be taken. The run pauses, and `resume` tries the step again. */
export class Pause extends Error {}

/** The options that load the run's branch. The config comes from the user's checkout, so no worker can change it. */
export const branchOptions = (run: FixRun, { onEvent }: FixContext): ReviewOptions => ({
  ...configToOptions(run.flags),
  ...run.options,
  target: `range:${run.base}..${run.head}`,
  repoDir: run.root,
  onEvent,
});

export const tokensOf = (usage: Usage | null) => (usage ? usage.input_tokens + usage.output_tokens : 0);
