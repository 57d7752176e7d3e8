// What `run`, `merge` and `show` do with a finished report: post it, print or save it, and choose the exit code.
import type { Format } from '../../schemas/choices.ts';
import type { Report } from '../../schemas/report.ts';
import type { SavedDiff } from '../../schemas/saved-review.ts';
import type { Severity } from '../../schemas/severity.ts';
import { isBlocking } from '../findings/blocking.ts';
import { messageOf, UsageError } from '../platform/errors.ts';
import { screenOf } from '../platform/terminal.ts';
import { withoutCiCommands } from '../platform/text.ts';
import { renderReport } from '../report/formats/index.ts';
import { type CommandContext, EXIT } from './command.ts';
import { writeOutputFile } from './output-file.ts';
import type { PostFlags } from './post.ts';

export type ReportFlags = PostFlags & {
  format?: Format;
  output?: string;
  post?: boolean;
  failOn?: Severity;
  quiet?: boolean;
};

/** Returns the exit code. The report is still printed if posting or saving it fails. */
export async function deliverReport(
  given: Report,
  diff: SavedDiff | undefined,
  flags: ReportFlags,
  context: CommandContext,
): Promise<number> {
  const { env, signal, terminal } = context;
  const { format = 'json', output, failOn } = flags;
  const report =
    flags.post && !signal.aborted ? await (await import('./post.ts')).tryToPost(given, flags, context) : given;
  const screen = screenOf(env, output === undefined ? terminal.host.stdout : undefined);
  await writeOutput(await renderReport(report, format, { screen, diff }), output, context);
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
