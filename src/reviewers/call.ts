// Makes one call to a reviewer's CLI: builds its command line, runs it, and takes the reply out of its output.

import { join } from 'node:path';
import type { Backend, Launch, Output, ParsedOutput, ProbeResult } from '../../backends/backend.ts';
import { schemaForModel } from '../../schemas/reply.ts';
import type { Outcome } from '../../schemas/report.ts';
import { timedOut } from '../platform/deadline.ts';
import { messageOf } from '../platform/errors.ts';
import { writeFiles } from '../platform/files.ts';
import type { Logger } from '../platform/log.ts';
import { OUTPUT_LIMIT, runProcess } from '../platform/process.ts';
import { formatSize, readText } from '../platform/read-text.ts';
import { clip } from '../platform/text.ts';
import { errorIn } from './causes.ts';
import { abortedOutcome, classifyFailure, failed } from './failure.ts';
import type { Seat } from './runner.ts';
import type { Reviewer } from './select.ts';

/** Where one call runs. `folder` is for this call alone. */
type CallSite = Launch & { folder: string; probed: ProbeResult };

/** Exactly what a call would start and send. `--dry-run` prints this. */
export function buildCall(seat: Seat, site: CallSite) {
  const { backend, model, effort } = seat.reviewer;
  const brief =
    (backend.escaping?.escape(seat.brief) ?? seat.brief) + (backend.briefNote ? `\n${backend.briefNote}\n` : '');
  const schema = schemaForModel(seat.schema, backend.takesOptionalKeys);
  const briefFile = join(site.folder, 'brief.md');
  const schemaFile = join(site.folder, 'schema.json');
  const command = backend.buildCommand(
    { ...site, brief, briefFile, schema, schemaFile, model, effort: backend.takesEffort ? effort : undefined },
    site.probed,
  );
  return { ...command, brief, files: { [briefFile]: brief, [schemaFile]: schema, ...command.files } };
}

/** `raw` is the reply or, if there is none, whatever the CLI printed. A failure that is `passing` may be gone soon. */
export type CallResult = Omit<ParsedOutput, 'error'> & {
  failure?: Outcome;
  passing?: boolean;
  raw: string;
  stdout?: string;
  stderr?: string;
};

export const failedCall = (failure: Outcome): CallResult => ({ text: '', raw: '', failure });

/** Never throws: whatever goes wrong is the result's `failure`. */
export async function callReviewer(
  seat: Seat,
  site: CallSite,
  version: Promise<string | null>,
  { log, signal }: { log: Logger; signal: AbortSignal },
): Promise<CallResult> {
  const { backend } = seat.reviewer;
  try {
    const { args, env, stdin, files, resultFile } = buildCall(seat, site);
    await writeFiles(site.folder, files);
    const cap = capRetries(backend);
    const {
      ending,
      exit,
      stdout: bytes,
      stderr,
    } = await runProcess(site.executable, args, {
      cwd: site.cwd,
      env: { ...site.env, ...env },
      input: stdin,
      privateArgs: backend.isUserCommand,
      log,
      signal: AbortSignal.any([signal, cap.signal]),
      onStderr: cap.onStderr,
    });
    const stdout = bytes.toString();
    if (cap.signal.aborted && !signal.aborted)
      return {
        text: '',
        raw: stderr,
        stdout,
        stderr,
        ...classifyFailure(String(cap.signal.reason), seat.reviewer, await version),
      };
    if (ending === 'aborted') {
      const error = timedOut(signal) ? backend.retriedErrors?.(stderr).at(-1) : undefined;
      const outcome = abortedOutcome(signal, true);
      const failure = error
        ? { ...outcome, reason: `${outcome.reason}; its last error was: ${clip(error, 240)}` }
        : outcome;
      return { ...failedCall(failure), stdout, stderr };
    }
    if (ending === 'too_much_output') {
      const reason = `it printed more than ${formatSize(OUTPUT_LIMIT)} and was stopped; try again`;
      return failedCall(failed('output_limit', reason));
    }
    if (ending === 'not_started') {
      const reason = `cannot execute: ${stderr}; ${backend.install}`;
      return failedCall({ status: 'unavailable', cause: 'not_installed', reason });
    }

    const file = resultFile && (await readText(resultFile, OUTPUT_LIMIT, 'its answer').catch(() => undefined));
    return { ...(await readOutput({ exit, stdout, stderr, file }, seat.reviewer, version)), stdout, stderr };
  } catch (error) {
    return failedCall(failed('crashed', `its call could not be made or read: ${messageOf(error)}`));
  }
}

const MAX_OWN_TRIES = 3;

/** The signal aborts, with the last error as its reason, once the CLI has failed the same request too often. */
function capRetries(backend: Backend) {
  const controller = new AbortController();
  let printed = '';
  const onStderr = (text: string) => {
    printed = (printed + text).slice(-100_000);
    const errors = backend.retriedErrors?.(printed) ?? [];
    if (errors.length >= MAX_OWN_TRIES) controller.abort(errors.at(-1));
  };
  return { signal: controller.signal, onStderr: backend.retriedErrors && onStderr };
}

/** `version` is awaited only after a failure, whose message may name it. */
export async function readOutput(
  output: Output,
  reviewer: Reviewer,
  version: Promise<string | null>,
): Promise<CallResult> {
  const { backend } = reviewer;
  const { error = exitError(output), text: escaped, ...told } = backend.parseOutput(output);
  const text = backend.escaping?.unescape(escaped) ?? escaped;
  const classified = error === undefined ? undefined : classifyFailure(error, reviewer, await version);
  return { text, raw: text || output.stderr || output.stdout, ...told, ...classified };
}

function exitError(output: Output): string | undefined {
  const { exit } = output;
  return exit === 0 ? undefined : `${exit === null ? 'killed by a signal' : `exit ${exit}`}: ${errorIn(output)}`;
}
