// The `merge` and `show` commands, which work on saved reports and call no model.

import { addAbortSignal } from 'node:stream';
import type { Report } from '../../../schemas/report.ts';
import { UsageError } from '../../platform/errors.ts';
import { readText } from '../../platform/read-text.ts';
import { combineReports, type ReportFile } from '../../report/combine.ts';
import { parseReport, REPORT_LIMIT } from '../../report/read-report.ts';
import type { CommandContext } from '../command.ts';
import { deliverReport, type ReportFlags } from '../deliver.ts';
import { parseNames } from '../flags.ts';
import { checkOutputFile } from '../output-file.ts';

export async function mergeCommand(
  files: string[],
  flags: ReportFlags & { expect?: string },
  context: CommandContext,
): Promise<number> {
  const reports: ReportFile[] = [];
  for (const file of files) reports.push({ file, report: await readReport(file, context) });
  return deliverSaved(combineReports(reports, parseNames(flags.expect)), flags, context);
}

export async function showCommand(file: string, flags: ReportFlags, context: CommandContext): Promise<number> {
  return deliverSaved(await readReport(file, context), { format: 'text', ...flags }, context);
}

/** The file `-` is stdin. */
async function readReport(file: string, { terminal, signal }: CommandContext): Promise<Report> {
  const source = file === '-' ? addAbortSignal(signal, terminal.host.stdin) : file;
  return parseReport(await readText(source, REPORT_LIMIT, file), file);
}

async function deliverSaved(report: Report, flags: ReportFlags, context: CommandContext): Promise<number> {
  if (flags.output !== undefined) await checkOutputFile(flags.output, context);
  if (flags.post && !report.change?.pull_request)
    throw new UsageError('--post needs a report from `run --target pr:N`');
  return deliverReport(report, undefined, flags, context);
}
