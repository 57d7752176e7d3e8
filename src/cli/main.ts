// Runs one command line and returns its exit code. This is the one place where an error is caught and shown.
import { CommanderError } from 'commander';
import { withContext } from '../platform/context.ts';
import { errorCode, messageOf, UsageError } from '../platform/errors.ts';
import { createLogger, SILENT_LOGGER } from '../platform/log.ts';
import { EXIT, type Execute } from './command.ts';
import { createProgram } from './program.ts';
import { type Host, Terminal } from './terminal.ts';

/** `beforeCommand` is called once it is clear that a command will run, and not just print its help. */
export async function main(
  args: string[],
  host: Host,
  signal: AbortSignal,
  beforeCommand?: () => void,
): Promise<number> {
  const terminal = new Terminal(host);
  const { env } = host;
  let exitCode = 0;
  let log = SILENT_LOGGER;
  const execute: Execute = async (verbose, command) => {
    beforeCommand?.();
    if (verbose || env.ADVERSARIAL_REVIEW_VERBOSE === '1') log = await createLogger((line) => terminal.say(line));
    // Temp folders are removed after the command has printed its result, because that can take seconds.
    exitCode = (await withContext({ env, signal, log }, (context) => command({ ...context, signal, terminal }))) ?? 0;
  };

  try {
    await createProgram(execute, host).parseAsync(args, { from: 'user' });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT.usage;
    if (signal.aborted) return EXIT.usage;
    if (error instanceof Error && !(error instanceof UsageError))
      for (const line of `${error.stack}`.split('\n')) log.line(line);
    terminal.say(explain(error));
    return EXIT.usage;
  }
}

function explain(error: unknown): string {
  if (error instanceof UsageError) return error.message;
  if (errorCode(error) === 'ENOSPC') return `the disk is full; make room, or set TMPDIR (${messageOf(error)})`;
  const cause = errorCode(error) ? messageOf(error) : `unexpected failure, which is a bug: ${messageOf(error)}`;
  return `${cause}; run the command again with --verbose for a log of each step`;
}
