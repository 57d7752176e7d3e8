// Runs a program that we depend on, such as git, and turns a failure to run it into an error for the user.

import { timedOut } from './deadline.ts';
import { UsageError } from './errors.ts';
import { findProgram } from './find-program.ts';
import { type ProcessOptions, type ProcessResult, runProcess } from './process.ts';
import { formatSize, MB } from './read-text.ts';

/** The most output that we take from such a program, and so the largest diff that can be reviewed. */
export const DIFF_LIMIT = 100 * MB;

/** Returns the result whatever its exit code. Throws if the program is missing, too slow, or prints too much. */
export async function runTool(name: string, args: string[], options: ProcessOptions): Promise<ProcessResult> {
  const file = findProgram(name, options.env);
  if (!file) throw new UsageError(`${name} is not on PATH; install it`);
  const result = await runProcess(file, args, { maxBytes: DIFF_LIMIT, ...options });
  if (result.ending === 'not_started') throw new UsageError(`cannot start ${name}: ${result.stderr}`);
  if (result.ending === 'too_much_output' && !options.truncate) {
    throw new UsageError(`the change is over the limit of ${formatSize(DIFF_LIMIT)}; review it in smaller ranges`);
  }
  if (result.ending === 'aborted' && options.signal && timedOut(options.signal)) {
    throw new UsageError(`${name} did not finish in time; pass --timeout-minutes to allow it longer`);
  }
  options.signal?.throwIfAborted();
  return result;
}
