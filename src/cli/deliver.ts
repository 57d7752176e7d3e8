import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Format } from '../../schemas/choices.ts';
import type { Report } from '../../schemas/report.ts';
import type { Severity } from '../../schemas/severity.ts';
import { blocking } from '../findings/merge.ts';
import { codeOf, messageOf, UsageError } from '../platform/errors.ts';
import { screenOf, toJson } from '../platform/terminal.ts';
import { EXIT, print, say } from './io.ts';

export type ReportFlags = { format?: Format; output?: string; post?: boolean; failOn?: Severity; quiet?: boolean };

const RENDERERS: Record<Format, (report: Report, toFile: boolean) => Promise<string>> = {
  json: async (report) => toJson(report),
  text: async (report, toFile) =>
    (await import('../report/formats/text.ts')).toText(report, screenOf(toFile ? undefined : process.stdout)),
  markdown: async (report) => (await import('../report/formats/markdown.ts')).toMarkdown(report),
  sarif: async (report) => toJson((await import('../report/formats/sarif.ts')).toSarif(report)),
};

/** Before any reviewer is paid for. */
export function checkOutput({ output }: ReportFlags): void {
  if (output === undefined) return;
  if (statSync(output, { throwIfNoEntry: false })?.isDirectory())
    throw new UsageError(`--output ${output} is a folder; name a file`);
  try {
    accessSync(existsSync(output) ? output : dirname(output), constants.W_OK);
  } catch (error) {
    throw new UsageError(`cannot write --output ${output} (${codeOf(error)}); name a file in a writable folder`);
  }
}

/** Posts, prints, and gives the exit code. Whatever fails on the way, the report is not lost. */
export async function deliver(given: Report, flags: ReportFlags, signal: AbortSignal): Promise<number> {
  const report = flags.post && !signal.aborted ? await withPosting(given, flags, signal) : given;
  await emit(await RENDERERS[flags.format ?? 'json'](report, flags.output !== undefined), flags);
  if (!flags.failOn) return 0;
  if (blocking(report.findings, flags.failOn).length > 0) return EXIT.failed;
  return report.gaps.length > 0 ? EXIT.unproven : 0;
}

export async function emit(text: string, { output }: ReportFlags): Promise<void> {
  if (output === undefined) return print(text);
  await writeFile(output, text).catch(async (error: unknown) => {
    await print(text);
    throw new UsageError(`cannot write --output ${output} (${codeOf(error)}), so the report went to stdout`);
  });
}

async function withPosting(report: Report, { quiet }: ReportFlags, signal: AbortSignal): Promise<Report> {
  try {
    const done = await (await import('../report/post.ts')).post(report, process.env, signal);
    if (!quiet) say(done);
    return report;
  } catch (error) {
    const warning = `the review was not posted: ${messageOf(error)}`;
    say(warning);
    return { ...report, warnings: [...report.warnings, warning] };
  }
}
