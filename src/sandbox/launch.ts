// Runs one command in a sandbox, within its limits, and reports how it ended.

import { stripVTControlCharacters } from 'node:util';
import type { Context } from '../platform/context.ts';
import { deadline } from '../platform/deadline.ts';
import type { Env } from '../platform/env.ts';
import { type ProcessResult, runProcess } from '../platform/process.ts';
import { maskWithPrefixes } from '../platform/secrets.ts';
import type { Limits } from './limits.ts';

export type Command = { argv: string[]; timeoutMs: number };

export type SandboxResult = {
  ending: 'exited' | 'not_started' | 'timed_out' | 'out_of_memory' | 'too_much_output';
  /** Null unless it exited. A signal gives 128 plus its number, as in a shell. */
  exit: number | null;
  /** The end of stdout and stderr together, with secrets masked. If it did not start, this says why. */
  output: string;
};

/** How to start a shell in one kind of sandbox. */
type Launcher = {
  argv: string[];
  env: Env;
  /** Shell code for before and after the command. The first unpacks the copy, so no link of it ever exists on the host. */
  prepare: string;
  finish?: string;
  /** For a sandbox that cannot limit memory by itself. It returns the function that ends the watch. */
  watch?: (pid: number, onExcess: () => void) => () => void;
};

/** A line that `finish` may write to stderr. */
export const OUT_OF_MEMORY = 'the memory ran out';

const FINISHED = 'the command has exited';

const OUTPUT_TAIL = 6000;
// Far more is scanned than is kept, so that a secret is not cut in two before it is recognised.
const SCANNED_BYTES = 10 * OUTPUT_TAIL;

/** Throws only if the context is aborted. */
export async function launch(
  { argv: [program = '', ...args], env, prepare, finish = '', watch }: Launcher,
  { argv, timeoutMs }: Command,
  limits: Limits,
  { log, signal }: Context,
): Promise<SandboxResult> {
  // The script keeps stderr for its own report, and gives the command stdout for both.
  const script = `${prepare}
command -v -- "$1" > /dev/null || { echo "the sandbox has no program called $1" >&2; exit 127; }
(exec "$@" 2>&1 < /dev/null)
code=$?
${finish}
echo ${FINISHED} >&2
exit $code`;
  const overLimit = new AbortController();
  let stopWatching: (() => void) | undefined;
  const result = await runProcess(program, [...args, '-c', script, 'sh', ...argv], {
    cwd: '/',
    env,
    signal: deadline(timeoutMs, signal, overLimit.signal),
    maxBytes: limits.outputBytes,
    truncate: true,
    privateArgs: true,
    log,
    onStart(pid) {
      stopWatching = watch?.(pid, () => overLimit.abort());
    },
  });
  stopWatching?.();
  signal?.throwIfAborted();

  const reported = result.stderr.split('\n');
  const isOutOfMemory = overLimit.signal.aborted || reported.includes(OUT_OF_MEMORY);
  const ending = isOutOfMemory ? 'out_of_memory' : endingOf(result, reported.includes(FINISHED));
  const printed = ending === 'not_started' ? Buffer.concat([result.stdout, Buffer.from(result.stderr)]) : result.stdout;
  const masked = maskWithPrefixes(stripVTControlCharacters(printed.subarray(-SCANNED_BYTES).toString()));
  return { ending, exit: ending === 'exited' ? result.exit : null, output: masked.slice(-OUTPUT_TAIL).toWellFormed() };
}

function endingOf({ ending, exit }: ProcessResult, finished: boolean): SandboxResult['ending'] {
  if (ending === 'aborted') return 'timed_out';
  if (ending === 'too_much_output') return ending;
  return finished && exit !== null ? 'exited' : 'not_started';
}

/** Why a command has no exit code, as the end of a sentence that starts with "it". */
export const ENDINGS: Record<Exclude<SandboxResult['ending'], 'exited'>, string> = {
  not_started: 'could not start',
  timed_out: 'ran out of time',
  out_of_memory: 'used too much memory',
  too_much_output: 'printed too much',
};
