// The context that every step of a command gets, and the clean-up that runs when the command ends.
import type { Env } from './env.ts';
import { UsageError } from './errors.ts';
import { type Logger, SILENT_LOGGER } from './log.ts';

export type Context = {
  env: Env;
  signal: AbortSignal | undefined;
  log: Logger;
  /** Registers a task for the end of the command. Tasks run in reverse order, and must not throw. */
  addCleanup: (task: () => Promise<unknown>) => void;
};

/** Calls `use` with a context, then runs its clean-up tasks, whether `use` returned or threw. */
export async function withContext<T>(
  { env = process.env, signal, log = SILENT_LOGGER }: Partial<Pick<Context, 'env' | 'signal' | 'log'>>,
  use: (context: Context) => Promise<T>,
): Promise<T> {
  // There, our checks of paths would let anything through, and a `git.cmd` in the change would be run in place of git.
  if (process.platform === 'win32')
    throw new UsageError(
      'it is not safe on native Windows; install it inside WSL (https://aka.ms/wsl), and run it there',
    );
  const tasks: (() => Promise<unknown>)[] = [];
  try {
    return await use({ env, signal, log, addCleanup: (task) => void tasks.unshift(task) });
  } finally {
    for (const task of tasks) await task();
  }
}
