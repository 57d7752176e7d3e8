// What `run`, `merge` and `show` do with a finished report: post it, print or save it, and choose the exit code.
import type { Format } from '../../schemas/choices.ts';
import type { Report } from '../../schemas/report.ts';
import type { Severity } from '../../schemas/severity.ts';
import type { Warning } from '../../schemas/warning.ts';
import { isBlocking } from '../findings/blocking.ts';
import { messageOf, UsageError } from '../platform/errors.ts';
import { screenOf } from '../platform/terminal.ts';
import { withoutCiCommands } from '../platform/text.ts';
import { renderReport } from '../report/formats/index.ts';
import { addWarnings, describeWarning } from '../report/warnings.ts';
import { type CommandContext, EXIT } from './command.ts';
import { writeOutputFile } from './output-file.ts';

export type ReportFlags = { format?: Format; output?: string; post?: boolean; failOn?: Severity; quiet?: boolean };

/** Returns the exit code. The report is still printed if posting or saving it fails. */
export async function deliverReport(given: Report, flags: ReportFlags, context: CommandContext): Promise<number> {
  const { env, signal, terminal } = context;
  const { format = 'json', output, failOn } = flags;
  const report = flags.post && !signal.aborted ? await tryToPost(given, flags, context) : given;
  const screen = screenOf(env, output === undefined ? terminal.host.stdout : undefined);
  await writeOutput(await renderReport(report, format, screen), output, context);
  if (!failOn) return 0;
  if (report.findings.some((finding) => isBlocking(finding, failOn))) return EXIT.failed;
  return report.gaps.length > 0 ? EXIT.unproven : 0;
}

export async function writeOutput(text: string, output: string | undefined, context: CommandContext): Promise<void> {
  const { terminal } = context;
  if (output === undefined) return terminal.print(text);
  // An interrupted run still saves what it has, so this does not stop with the signal.
  await writeOutputFile(output, withoutCiCommands(text), { ...context, signal: undefined }).catch(
    async (error: unknown) => {
      await terminal.print(text);
      throw new UsageError(`${messageOf(error)}, so the report went to stdout`);
    },
  );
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
