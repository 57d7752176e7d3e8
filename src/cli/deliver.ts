// What `run`, `merge` and `show` do with a finished report: post it, print or save it, and choose the exit code.
import type { Format } from '../../schemas/choices.ts';
import type { Report } from '../../schemas/report.ts';
import type { SavedDiff } from '../../schemas/saved-review.ts';
import type { Severity } from '../../schemas/severity.ts';
import { readUserConfig } from '../config/config-file.ts';
import { isBlocking } from '../findings/blocking.ts';
import { messageOf, UsageError } from '../platform/errors.ts';
import { screenOf } from '../platform/terminal.ts';
import { withoutCiCommands } from '../platform/text.ts';
import { keepFindings, resolveIds } from '../report/choose-findings.ts';
import { renderReport } from '../report/formats/index.ts';
import { findCaller } from '../reviewers/identity.ts';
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

/**
 * Returns the whole report, which posting brings up to date with its pull request. It is still printed if posting fails.
 * `write` takes the rendered report, in place of stdout or `--output`.
 */
export async function deliverReport(
  given: Report,
  diff: SavedDiff | undefined,
  flags: ReportFlags,
  context: CommandContext,
  write = (text: string) => writeOutput(text, flags.output, context),
): Promise<Report> {
  const { env, signal, terminal } = context;
  const { format = 'json', output, minSeverity } = flags;
  // A wrong id is refused before anything is posted.
  const only = resolveIds(given, flags.only);
  const report =
    flags.post && !signal.aborted
      ? await (await import('./post.ts')).tryToPost(given, { ...flags, only }, context)
      : given;
  const screen = screenOf(env, output === undefined ? terminal.host.stdout : undefined);
  await write(await renderReport(keepFindings(report, only, minSeverity), format, { screen, diff, env }));
  return report;
}

export function exitCodeFor({ findings, gaps }: Report, failOn: Severity | undefined): number {
  if (!failOn) return 0;
  if (findings.some((finding) => isBlocking(finding, failOn))) return EXIT.failed;
  return gaps.length > 0 ? EXIT.unproven : 0;
}

/** `--format`, or else the one in the user's config. That is for a person, so a pipe, a file or an agent never gets it. */
export async function preferredFormat(
  { format, output, self }: ReportFlags & { self?: string },
  context: CommandContext,
): Promise<Format | undefined> {
  if (format || output !== undefined || !context.terminal.host.stdout.isTTY) return format;
  const isAgent = [self, undefined].some((given) => findCaller(given, context.env, true));
  return isAgent ? undefined : (await readUserConfig(context))?.config.format;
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
