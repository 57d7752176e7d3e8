// Asks a reviewer's CLI about itself before it is sent a brief: its version, and whether its safeguards work here.

import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Launch, Output, ProbeResult, UnverifiedSafeguard } from '../../backends/backend.ts';
import type { Outcome } from '../../schemas/report.ts';
import type { Context } from '../platform/context.ts';
import { deadline } from '../platform/deadline.ts';
import { messageOf } from '../platform/errors.ts';
import { writeFiles } from '../platform/files.ts';
import { type ProcessResult, runProcess } from '../platform/process.ts';
import { clip, firstLine } from '../platform/text.ts';
import type { Reviewer } from './select.ts';

export const PROBE_TIMEOUT_MS = 15_000;

export type Probes = { reviewer: string; version: Promise<string | null>; result: Promise<ProbeResult> };

/** Writes the CLI's settings files and starts its probes. A seat waits for the result, but not for the version. */
export function startProbes({ name, backend }: Reviewer, launch: Launch, context: Context): Probes {
  const { executable, cwd, env, access } = launch;
  const settingsWritten = mkdir(join(cwd, 'checkout'), { recursive: true }).then(() =>
    writeFiles(cwd, backend.settingsFiles?.(access) ?? {}),
  );
  const run = async (args: string[]): Promise<Output> => {
    const signal = deadline(PROBE_TIMEOUT_MS, context.signal);
    const { exit, stdout, stderr } = await runProcess(executable, args, { ...context, cwd, env, signal });
    return { exit, stderr, stdout: stdout.toString() };
  };
  return {
    reviewer: name,
    version: settingsWritten
      .then(async () => (backend.isUserCommand ? null : versionIn(await run(['--version']))))
      .catch(() => null),
    result: settingsWritten
      .then(() => oneAtATime(executable, async () => backend.probe?.(launch, run) ?? {}))
      .catch((error: unknown) => ({ refusal: `it could not be checked: ${messageOf(error)}` })),
  };
}

const queues = new Map<string, LimitFunction>();

/**
 * A probe may renew the CLI's login, with a token that works only once. So the probes of one CLI take turns, even those
 * of different reviewers and of the reviews that the MCP server runs side by side.
 */
export function oneAtATime<T>(executable: string, probe: () => Promise<T>): Promise<T> {
  const queue = queues.get(executable) ?? pLimit(1);
  queues.set(executable, queue);
  return queue(probe);
}

export const versionIn = ({ exit, stdout }: Output | ProcessResult) =>
  (exit === 0 && clip(firstLine(stdout.toString()), 200)) || null;

const SAFEGUARD_FIXES: Record<UnverifiedSafeguard['safeguard'], string> = {
  mcp_servers: 'check that its `mcp list` command works, or update it',
  sandbox: 'check that its `sandbox -- ls` command works (Linux has to allow user namespaces), or update it',
  provider: 'check that its `info -v` command works, or update it',
};

/** Why the probes keep a reviewer from running, if they do. */
export function refusalOf(
  { refusal, unverifiedSafeguards = [] }: ProbeResult,
  requireSafeguards: boolean,
): Outcome | undefined {
  const risks = requireSafeguards ? unverifiedSafeguards.map(({ risk }) => risk).join('; ') : '';
  const fixes = unverifiedSafeguards.map(({ safeguard }) => SAFEGUARD_FIXES[safeguard]).join('; ');
  const reason = refusal ?? (risks && `${risks}; a pull request needs that safeguard; ${fixes}`);
  return reason ? { status: 'unavailable', cause: 'unsafe', reason } : undefined;
}
