// The work of the `detect` command: which reviewer CLIs are installed, and whether they are logged in. It calls no model.
import type { Backend } from '../../backends/backend.ts';
import { backends } from '../../backends/index.ts';
import type { Detection } from '../../schemas/detection.ts';
import type { Context } from '../platform/context.ts';
import { deadline } from '../platform/deadline.ts';
import { findProgram } from '../platform/find-program.ts';
import { type ProcessResult, runProcess } from '../platform/process.ts';
import { clip, firstLine } from '../platform/text.ts';
import { environmentFor } from './environment.ts';
import { findCaller } from './identity.ts';
import { oneAtATime, PROBE_TIMEOUT_MS, versionIn } from './probes.ts';

export async function detectBackends(selfFlag: string | undefined, context: Context): Promise<Detection> {
  const self = findCaller(selfFlag, context.env);
  const rows = await Promise.all(backends.map((backend) => detectBackend(backend, context)));
  context.signal?.throwIfAborted();
  return { self, backends: rows.map((row) => ({ ...row, is_self: row.name === self })) };
}

export async function detectBackend(backend: Backend, context: Context, keep?: string[]) {
  const { name, loginProbe } = backend;
  const path = findProgram(backend.command, context.env);
  const env = environmentFor(backend, context.env, '/', keep);
  // In the user's folder, the CLI would load that project's settings.
  const probe = async (args?: string[]) =>
    path && args
      ? runProcess(path, args, { ...context, cwd: '/', env, signal: deadline(PROBE_TIMEOUT_MS, context.signal) })
      : undefined;
  const [version, status] = await Promise.all([
    probe(['--version']),
    oneAtATime(path ?? name, () => probe(loginProbe?.args)),
  ]);
  const reason = version ? whyUnavailable(version) : 'not on PATH';
  const probed = !reason && status?.ending === 'exited' ? { ...status, stdout: status.stdout.toString() } : undefined;
  const login = (!reason && backend.activeLogin?.(env, probed)) || null;
  return {
    name,
    path,
    version: version ? versionIn(version) : null,
    available: !reason,
    reason,
    tested_version: backend.testedVersion,
    logged_in: probed && loginProbe ? loginProbe.read(probed) : null,
    login,
    billing:
      login?.kind === 'api_key' && login.variable
        ? `reviews are billed to the key in ${login.variable}, and not to a subscription`
        : null,
    install: path ? null : backend.install,
    caveat: backend.caveat ?? null,
  };
}

function whyUnavailable({ ending, exit, stdout, stderr }: ProcessResult): string {
  const printed = clip(firstLine(stderr) || firstLine(stdout.toString()), 200);
  if (ending === 'aborted') return `--version timed out after ${PROBE_TIMEOUT_MS / 1000} s`;
  if (ending === 'not_started') return `cannot execute: ${printed}`;
  return exit === 0 && ending === 'exited' ? '' : `--version gave exit ${exit}: ${printed}`;
}
