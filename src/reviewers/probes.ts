// Asks a reviewer's CLI about itself before it is sent a brief: its version, and whether its safeguards work here.

import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Launch, Output, ProbeResult } from '../../backends/backend.ts';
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
      .then(() => backend.probe?.(launch, run) ?? {})
      .catch((error: unknown) => ({ refusal: `it could not be checked: ${messageOf(error)}` })),
  };
}

export const versionIn = ({ exit, stdout }: Output | ProcessResult) =>
  (exit === 0 && clip(firstLine(stdout.toString()), 200)) || null;

/** Why the probes keep a reviewer from running, if they do. */
export function refusalOf(
  { refusal, unverifiedSafeguards = [] }: ProbeResult,
  requireSafeguards: boolean,
): Outcome | undefined {
  const risks = requireSafeguards ? unverifiedSafeguards.map(({ risk }) => risk).join('; ') : '';
  const reason = refusal ?? (risks && `${risks}; a pull request needs that safeguard`);
  return reason ? { status: 'unavailable', cause: 'unsafe', reason } : undefined;
}
