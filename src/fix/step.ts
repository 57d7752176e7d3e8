import type { Env } from '../../backends/backend.ts';
import type { Loop } from '../../schemas/fix-run.ts';
import type { Usage } from '../../schemas/report.ts';
import { flagOptions } from '../config/settings.ts';
import type { Repository } from '../git/repository.ts';
import type { ReviewEvent, ReviewOptions } from '../options.ts';

/** Whoever drives a run, and how they hear of it. */
export type Driver = {
  env: Env;
  signal?: AbortSignal;
  onEvent?: (event: ReviewEvent) => void;
  say: (line: string) => void;
};

/** What a step works with. It records what it learns in `loop`, which is saved only if the step ends. */
export type Context = Driver & { loop: Loop; repository: Repository };

/** A step could not be taken. It is tried again on `resume`, and is never a finding or a pass. */
export class Pause extends Error {}

/** The run's branch as a target. It is read from the user's checkout, so that no worker can change the config. */
export const reviewOptions = ({ loop, env, signal, onEvent }: Context): ReviewOptions => ({
  ...flagOptions(loop.flags),
  ...loop.options,
  target: `range:${loop.base}..${loop.head}`,
  repoDir: loop.root,
  env,
  signal,
  onEvent,
});

export const tokensOf = (usage: Usage | null) => (usage ? usage.input_tokens + usage.output_tokens : 0);
