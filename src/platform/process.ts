import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Env } from '../../backends/backend.ts';
import { messageOf } from './errors.ts';
import { MB } from './read-text.ts';
import { watchdog, watchGroup } from './watchdog.ts';

export type RunOptions = {
  cwd: string;
  env: Env;
  input?: string | Uint8Array;
  signal?: AbortSignal;
  maxBytes?: number;
};

export type Result = {
  ending: 'exited' | 'stopped' | 'overflowed' | 'unstarted';
  /** Null when there is no exit code: it never started, or a signal ended it. */
  exit: number | null;
  stdout: Buffer;
  stderr: string;
};

export const OUTPUT_LIMIT = 32 * MB;
const GRACE_MS = 2000;

/** Runs a program in a process group of its own, of which nothing is left on return. Never throws. */
export async function run(file: string, args: string[], options: RunOptions): Promise<Result> {
  const { cwd, env, input = '', signal, maxBytes = OUTPUT_LIMIT } = options;
  if (signal?.aborted) return { ending: 'stopped', exit: null, stdout: Buffer.alloc(0), stderr: '' };

  watchdog();
  let child: ChildProcessWithoutNullStreams;
  try {
    child = spawn(file, args, { cwd, env, detached: true });
    if (child.pid === undefined) await once(child, 'spawn');
  } catch (error) {
    return { ending: 'unstarted', exit: null, stdout: Buffer.alloc(0), stderr: messageOf(error) };
  }
  const group = child.pid ?? Number.NaN;
  const closed = new Promise((resolve) => child.once('close', resolve));
  // A program need not read its input.
  child.stdin.on('error', () => {}).end(input);

  const unwatch = watchGroup(group);
  let bytes = 0;
  let end = (_why: Result['ending']) => {};
  const ended = new Promise<Result['ending']>((resolve) => {
    end = resolve;
  });
  const collect = (chunks: Buffer[]) => (chunk: Buffer) => {
    bytes += chunk.length;
    if (bytes <= maxBytes) chunks.push(chunk);
    else end('overflowed');
  };
  const [stdout, stderr]: [Buffer[], Buffer[]] = [[], []];
  const stop = () => end('stopped');
  child.stdout.on('data', collect(stdout));
  child.stderr.on('data', collect(stderr));
  child.once('exit', () => end('exited'));
  signal?.addEventListener('abort', stop);

  const ending = await ended;
  signal?.removeEventListener('abort', stop);
  await endGroup(group);
  unwatch();
  // A descendant that left the group may hold the pipes open for ever.
  const giveUp = setTimeout(() => {
    for (const pipe of child.stdio) pipe?.destroy();
  }, GRACE_MS);
  await closed;
  const { exitCode } = child;
  clearTimeout(giveUp);

  if (bytes > maxBytes) return { ending: 'overflowed', exit: exitCode, stdout: Buffer.alloc(0), stderr: '' };
  return { ending, exit: exitCode, stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr).toString() };
}

async function endGroup(group: number): Promise<void> {
  if (!signalGroup(group, 'SIGTERM')) return;
  const deadline = Date.now() + GRACE_MS;
  while (Date.now() < deadline && signalGroup(group, 0)) await sleep(10);
  signalGroup(group, 'SIGKILL');
}

/** Whether anything was there to be signalled. */
function signalGroup(group: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-group, signal);
  } catch {
    return false;
  }
}
