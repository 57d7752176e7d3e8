// What `run`, `merge` and `show` do with a finished report: post it, print or save it, and choose the exit code.
import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Format } from '../../schemas/choices.ts';
import type { Report } from '../../schemas/report.ts';
import type { Severity } from '../../schemas/severity.ts';
import type { Warning } from '../../schemas/warning.ts';
import { isBlocking } from '../findings/blocking.ts';
import { errorCode, messageOf, UsageError } from '../platform/errors.ts';
import { screenOf } from '../platform/terminal.ts';
import { renderReport } from '../report/formats/index.ts';
import { addWarnings, describeWarning } from '../report/warnings.ts';
import { type CommandContext, EXIT } from './command.ts';
import { Terminal } from './terminal.ts';

export type ReportFlags = { format?: Format; output?: string; post?: boolean; failOn?: Severity; quiet?: boolean };

/** Call this before any reviewer is paid, so that a wrong path does not cost a review. */
export function checkOutputPath(output: string | undefined): void {
  if (output === undefined) return;
  if (statSync(output, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UsageError(`--output ${output} is a folder; name a file`);
  }
  try {
    accessSync(existsSync(output) ? output : dirname(output), constants.W_OK);
  } catch (error) {
    throw new UsageError(`cannot write --output ${output} (${errorCode(error)}); name a file in a writable folder`);
  }
}

/** Returns the exit code. The report is still printed if posting or saving it fails. */
export async function deliverReport(given: Report, flags: ReportFlags, context: CommandContext): Promise<number> {
  const { env, signal, terminal } = context;
  const { format = 'json', output, failOn } = flags;
  const report = flags.post && !signal.aborted ? await tryToPost(given, flags, context) : given;
  const screen = screenOf(env, output === undefined ? terminal.host.stdout : undefined);
  await writeOutput(await renderReport(report, format, screen), output, terminal);
  if (!failOn) return 0;
  if (report.findings.some((finding) => isBlocking(finding, failOn))) return EXIT.failed;
  return report.gaps.length > 0 ? EXIT.unproven : 0;
}

export async function writeOutput(text: string, output: string | undefined, terminal: Terminal): Promise<void> {
  if (output === undefined) return terminal.print(text);
  await writeFile(output, text).catch(async (error: unknown) => {
    await terminal.print(text);
    throw new UsageError(`cannot write --output ${output} (${errorCode(error)}), so the report went to stdout`);
  });
}

async function tryToPost(report: Report, { quiet }: ReportFlags, context: CommandContext): Promise<Report> {
  const { postReport } = await import('../report/post.ts');
  try {
    const done = await context.log.step('post', () => postReport(report, context));
    if (!quiet) context.terminal.say(done);
    return report;
  } catch (error) {
    const warning: Warning = { code: 'not_posted', reason: messageOf(error) };
    context.terminal.say(describeWarning(warning));
    return addWarnings(report, [warning]);
  }
}
