// Runs one command under bubblewrap, within its limits, and reports how it ended.

import { stripVTControlCharacters } from 'node:util';
import { quoteForShell } from '../platform/args.ts';
import type { Context } from '../platform/context.ts';
import { deadline } from '../platform/deadline.ts';
import { type ProcessResult, runProcess } from '../platform/process.ts';
import { maskSecrets } from '../platform/secrets.ts';
import { type Bubblewrap, type Layout, SYSTEM_PATH } from './bubblewrap.ts';
import { type Limits, watchMemory } from './limits.ts';
import { launcher } from './unprivileged.ts';

export type Command = {
  argv: string[];
  timeoutMs: number;
  /** Paths in the sandbox. The result lists those that exist once the command has exited. */
  lookFor?: string[];
};

export type SandboxResult = {
  ending: 'exited' | 'not_started' | 'timed_out' | 'out_of_memory' | 'too_much_output';
  /** Null unless it exited. A signal gives 128 plus its number, as in a shell. */
  exit: number | null;
  /** The end of stdout and stderr together, with secrets masked. If it did not start, this says why. */
  output: string;
  found: string[];
};

/** Where the layout has to mount the archive that is unpacked into the working directory. */
export const ARCHIVE = '/run/copy.tar';

const OUTPUT_TAIL = 6000;
// Far more is scanned than is kept, so that a secret is not cut in two before it is recognised.
const SCANNED_BYTES = 10 * OUTPUT_TAIL;

/** Throws only if the context is aborted. */
export async function launch(
  bubblewrap: Bubblewrap,
  layout: Layout,
  command: Command,
  limits: Limits,
  { log, signal }: Context,
): Promise<SandboxResult> {
  const { argv, timeoutMs, lookFor = [] } = command;
  const [program, ...args] = launcher(bubblewrap, layout);
  const outOfMemory = new AbortController();
  let stopWatching = () => {};
  const result = await runProcess(program, [...args, '/bin/sh', '-c', startScript(limits, lookFor), 'sh', ...argv], {
    cwd: '/',
    // `--clearenv` is not enough: bubblewrap's own environment can be read in the sandbox, from /proc/1/environ.
    env: {},
    signal: deadline(timeoutMs, signal, outOfMemory.signal),
    maxBytes: limits.outputBytes,
    truncate: true,
    privateArgs: true,
    log,
    onStart(pid) {
      stopWatching = watchMemory(pid, limits.memoryBytes, () => outOfMemory.abort());
    },
  });
  stopWatching();
  signal?.throwIfAborted();

  const reported = result.stderr.split('\n');
  const ending = endingOf(result, reported.includes(FINISHED), outOfMemory.signal.aborted);
  const printed = ending === 'not_started' ? Buffer.concat([result.stdout, Buffer.from(result.stderr)]) : result.stdout;
  const masked = maskSecrets(stripVTControlCharacters(printed.subarray(-SCANNED_BYTES).toString()));
  return {
    ending,
    exit: ending === 'exited' ? result.exit : null,
    output: masked.slice(-OUTPUT_TAIL).toWellFormed(),
    found: lookFor.filter((path) => reported.includes(path)),
  };
}

const FINISHED = 'the command has exited';

/**
 * The script keeps stderr for its own report, and gives the command stdout for both. The files are unpacked in here, so
 * no link of the change ever exists on the host.
 */
function startScript({ memoryBytes, processes, diskBytes }: Limits, lookFor: string[]): string {
  // A limit on address space would stop WebAssembly, which reserves far more than it uses, so `--data` is limited.
  const limits = `--data=${memoryBytes} --nproc=${processes} --fsize=${diskBytes} --core=0`;
  return `system() { PATH=${SYSTEM_PATH} "$@"; }
echo 1000 > /proc/self/oom_score_adj
system tar -xf ${ARCHIVE} && system prlimit --pid $$ ${limits} || exit
command -v -- "$1" > /dev/null || { echo "the sandbox has no program called $1" >&2; exit 127; }
(exec "$@" 2>&1 < /dev/null)
code=$?
for path in ${lookFor.map(quoteForShell).join(' ')}; do [ ! -e "$path" ] || echo "$path" >&2; done
echo ${FINISHED} >&2
exit $code`;
}

function endingOf({ ending, exit }: ProcessResult, finished: boolean, outOfMemory: boolean): SandboxResult['ending'] {
  if (ending === 'aborted') return outOfMemory ? 'out_of_memory' : 'timed_out';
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
