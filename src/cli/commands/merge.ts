import type { Report } from '../../../schemas/report.ts';
import { UsageError } from '../../platform/errors.ts';
import { combine, readReport } from '../../report/combine.ts';
import { checkOutput, deliver, type ReportFlags } from '../deliver.ts';

export async function merge(flags: ReportFlags, signal: AbortSignal, files: string[]): Promise<number> {
  const named = [];
  for (const file of files) named.push({ file, report: await readReport(file, signal) });
  return deliverSaved(combine(named), flags, signal);
}

export async function show(flags: ReportFlags, signal: AbortSignal, [file = '']: string[]): Promise<number> {
  return deliverSaved(await readReport(file, signal), { format: 'text', ...flags }, signal);
}

function deliverSaved(report: Report, flags: ReportFlags, signal: AbortSignal): Promise<number> {
  checkOutput(flags);
  if (flags.post && !report.change?.pull_request)
    throw new UsageError('--post needs a report from `run --target pr:N`');
  return deliver(report, flags, signal);
}
