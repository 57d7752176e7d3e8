import type { Backend, Env } from '../../backends/backend.ts';
import { backends } from '../../backends/index.ts';
import type { Detection } from '../../schemas/detection.ts';
import { deadline } from '../platform/deadline.ts';
import { findProgram } from '../platform/find-program.ts';
import { type Result, run } from '../platform/process.ts';
import { clip, firstLine } from '../platform/text.ts';
import { environmentFor } from './environment.ts';
import { callerOf } from './identity.ts';

export type DetectOptions = { self?: string; env?: Env; signal?: AbortSignal };

export const PROBE_MS = 15_000;

/** Which CLIs are installed, and whether they are logged in. No model is called. */
export async function detect({ self: given, env = process.env, signal }: DetectOptions = {}): Promise<Detection> {
  const self = callerOf(given, env);
  const rows = await Promise.all(backends.map((backend) => detectOne(backend, self, env, deadline(PROBE_MS, signal))));
  signal?.throwIfAborted();
  return { self, backends: rows };
}

export const versionIn = ({ exit, stdout }: Result) => (exit === 0 && clip(firstLine(stdout.toString()), 200)) || null;

async function detectOne(backend: Backend, self: string | null, env: Env, signal: AbortSignal) {
  const { name, loginProbe } = backend;
  const path = findProgram(backend.command, env);
  // Not in the user's folder, whose project settings a probe would read.
  const probe = async (args?: string[]) =>
    path && args ? run(path, args, { cwd: '/', env: environmentFor(backend, env, '/'), signal }) : undefined;
  const [version, login] = await Promise.all([probe(['--version']), probe(loginProbe?.args)]);
  const reason = version ? whyUnavailable(version) : 'not on PATH';
  const answered = !reason && login?.ending === 'exited';
  return {
    name,
    path,
    version: version ? versionIn(version) : null,
    available: !reason,
    is_self: name === self,
    reason,
    tested_version: backend.testedVersion,
    logged_in:
      (answered
        ? loginProbe?.read({
            ...login,
            stdout: login.stdout.toString(),
          })
        : null) ?? null,
    install: path ? null : backend.install,
    caveat: backend.caveat ?? null,
  };
}

function whyUnavailable({ ending, exit, stdout, stderr }: Result): string {
  const said = clip(firstLine(stderr) || firstLine(stdout.toString()), 200);
  if (ending === 'stopped') return `--version timed out after ${PROBE_MS / 1000} s`;
  if (ending === 'unstarted') return `cannot execute: ${said}`;
  return exit === 0 && ending === 'exited' ? '' : `--version gave exit ${exit}: ${said}`;
}
