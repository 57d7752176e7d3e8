import { constants } from 'node:os';
import { CommanderError } from 'commander';
import { codeOf, messageOf, UsageError } from '../platform/errors.ts';
import { EXIT, say } from './io.ts';
import { program } from './program.ts';

/** Runs one command and gives the exit code. This is the one place where an error is caught and shown. */
export async function main(args: string[]): Promise<number> {
  const interrupt = new AbortController();
  let signalled = 0;
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(name, () => {
      // On a second signal we leave at once, and the watchdog cleans up.
      if (signalled) process.exit(signalled);
      signalled = 128 + constants.signals[name];
      interrupt.abort();
    });
  }
  // A failed write is reported to whoever made it. Progress that nobody reads is no reason to stop.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

  try {
    let exit = 0;
    await program(async (command) => {
      exit = (await command(interrupt.signal)) ?? 0;
    }).parseAsync(args, { from: 'user' });
    return signalled || exit;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT.usage;
    if (signalled) return signalled;
    say(explain(error));
    return EXIT.usage;
  }
}

function explain(error: unknown): string {
  if (error instanceof UsageError) return error.message;
  if (codeOf(error) === 'ENOSPC') return `the disk is full; make room, or set TMPDIR (${messageOf(error)})`;
  return codeOf(error) ? messageOf(error) : `unexpected failure, which is a bug: ${messageOf(error)}`;
}
