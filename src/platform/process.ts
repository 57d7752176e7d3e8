// Runs a child process with execa, in a process group of its own, so that its descendants can be stopped with it.

import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { quoteForShell } from './args.ts';
import type { Env } from './env.ts';
import { messageOf } from './errors.ts';
import { type Logger, millisecondsSince } from './log.ts';
import { MB } from './read-text.ts';
import { startWatchdog, watchGroup } from './watchdog.ts';

export type ProcessOptions = {
  cwd: string;
  env: Env;
  log: Logger;
  signal?: AbortSignal;
  input?: string | Uint8Array;
  /** The limit on stdout and stderr together. */
  maxBytes?: number;
  /** Set to get the first `maxBytes` of an output that is longer. Without it, such an output is dropped. */
  truncate?: boolean;
  /** Gets the process's id, once it has one. */
  onStart?: (pid: number) => void;
  /** Gets each piece of stderr as it arrives. */
  onStderr?: (text: string) => void;
  /** Set when the user wrote the arguments. They may hold a password, so the log shows only the names of flags. */
  privateArgs?: boolean;
};

export type ProcessResult = {
  ending: 'exited' | 'aborted' | 'too_much_output' | 'not_started';
  /** Null when there is no exit code, because it never started or a signal ended it. */
  exit: number | null;
  stdout: Buffer;
  stderr: string;
};

export const OUTPUT_LIMIT = 32 * MB;

// How long a process has between SIGTERM and SIGKILL.
const GRACE_MS = 2000;

/** Runs a program to its end. No process of its group is left on return, and a failure is a result, not an error. */
export async function runProcess(file: string, args: string[], options: ProcessOptions): Promise<ProcessResult> {
  const { log, signal, privateArgs } = options;
  if (signal?.aborted) return withoutOutput('aborted');
  startWatchdog(log);
  const started = performance.now();
  const name = `${basename(file)} #${++processCount}`;
  log.line(`start ${name}: ${[file, ...(privateArgs ? args.map(flagName) : args)].map(quoteForShell).join(' ')}`);
  const result = await supervise(file, args, options).catch((error: unknown) => ({
    ...withoutOutput('not_started'),
    stderr: messageOf(error),
  }));
  const ending = result.ending === 'exited' ? `exit ${result.exit ?? 'by a signal'}` : result.ending;
  log.line(`end ${name}: ${ending} after ${millisecondsSince(started)} ms`);
  return result;
}

let processCount = 0;

const flagName = (arg: string) => /^(--[a-z-]+(?==|$)|-\w$)/.exec(arg)?.[0] ?? '[hidden]';

const withoutOutput = (ending: ProcessResult['ending']): ProcessResult => ({
  ending,
  exit: null,
  stdout: Buffer.alloc(0),
  stderr: '',
});

async function supervise(file: string, args: string[], options: ProcessOptions): Promise<ProcessResult> {
  const { cwd, env, input = '', signal, maxBytes = OUTPUT_LIMIT } = options;
  // execa's own `cancelSignal` and `maxBuffer` act on the child alone, and then wait for descendants that hold its pipes.
  const child = execa(file, args, { cwd, env, extendEnv: false, detached: true, buffer: false, reject: false });
  const group = child.pid;
  if (group === undefined) throw (await child).cause;
  const stopWatching = watchGroup(group);
  options.onStart?.(group);
  // A program need not read its input.
  child.stdin.on('error', () => {}).end(input);

  const output = { stdout: [] as Buffer[], stderr: [] as Buffer[], bytes: 0 };
  let abort = () => {};
  const ending = await new Promise<ProcessResult['ending']>((end) => {
    for (const stream of ['stdout', 'stderr'] as const) {
      child[stream].on('data', (chunk: Buffer) => {
        if (output.bytes <= maxBytes) output[stream].push(chunk);
        output.bytes += chunk.length;
        if (output.bytes > maxBytes) end('too_much_output');
      });
    }
    child.stderr.on('data', (chunk: Buffer) => options.onStderr?.(chunk.toString()));
    child.once('exit', () => end('exited'));
    abort = () => end('aborted');
    signal?.addEventListener('abort', abort);
  });
  signal?.removeEventListener('abort', abort);
  await stopGroup(group);
  stopWatching();

  // A descendant that left the group may hold the pipes open for ever.
  const closePipes = setTimeout(() => {
    for (const pipe of [child.stdin, child.stdout, child.stderr]) pipe.destroy();
  }, GRACE_MS);
  const { exitCode = null } = await child;
  clearTimeout(closePipes);

  if (output.bytes > maxBytes) {
    const start = options.truncate ? Buffer.concat(output.stdout).subarray(0, maxBytes) : Buffer.alloc(0);
    return { ...withoutOutput('too_much_output'), stdout: start };
  }
  return {
    ending,
    exit: exitCode,
    stdout: Buffer.concat(output.stdout),
    stderr: Buffer.concat(output.stderr).toString(),
  };
}

async function stopGroup(group: number): Promise<void> {
  if (!signalGroup(group, 'SIGTERM')) return;
  const killAt = Date.now() + GRACE_MS;
  while (Date.now() < killAt && signalGroup(group, 0)) await sleep(10);
  signalGroup(group, 'SIGKILL');
}

/** Returns whether the group still had a process to signal. */
function signalGroup(group: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-group, signal);
  } catch {
    return false;
  }
}

// A program that has not failed after this long is taken to have started.
const START_MS = 1000;

/** Starts a program that may outlive us, so it gets no pipes and is not watched. Returns false if it fails at once. */
export function startDetached(
  file: string,
  args: string[],
  { env, log }: Pick<ProcessOptions, 'env' | 'log'>,
): Promise<boolean> {
  log.line(`start ${file}, which may outlive us`);
  const child = execa(file, args, { cwd: '/', env, extendEnv: false, detached: true, stdio: 'ignore', reject: false });
  child.unref();
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, START_MS, true);
    void child.then(({ failed }) => {
      clearTimeout(timer);
      resolve(!failed);
    });
  });
}

/** For a program that the user works in, such as an editor. It stays in our process group, which has the terminal. */
export async function runOnTerminal(file: string, args: string[], env: Env): Promise<boolean> {
  return !(await execa(file, args, { env, extendEnv: false, stdio: 'inherit', reject: false })).failed;
}
