// `--only` and `--min-severity`: takes the findings that the user did not ask for out of a report.

import type { Report } from '../../schemas/report.ts';
import { atLeast, type Severity } from '../../schemas/severity.ts';
import { findByAnyId, idsOf } from '../findings/merge.ts';
import { UsageError } from '../platform/errors.ts';
import { clip } from '../platform/text.ts';

/** The whole ids of the findings that the user named. */
export const resolveIds = (report: Report, only: string[] | undefined) => only?.map((given) => idIn(report, given));

/** The verdict stays as it is, and `left_out` says how many findings were taken out. */
export function keepFindings(report: Report, ids: string[] | undefined, minSeverity: Severity = 'low'): Report {
  const findings = report.findings.filter(
    (finding) => (!ids || idsOf(finding).some((id) => ids.includes(id))) && atLeast(finding.severity, minSeverity),
  );
  const kept = new Set(findings);
  const leftOut = report.findings.filter((finding) => !kept.has(finding)).map(({ severity }) => severity);
  if (leftOut.length === 0) return report;
  const { left_out = 0, left_out_severities = [] } = report;
  return {
    ...report,
    findings,
    left_out: left_out + leftOut.length,
    left_out_severities: [...left_out_severities, ...leftOut],
  };
}

function idIn({ findings, set_aside }: Report, given: string): string {
  const found = findByAnyId(findings, given);
  if (found) return found.id;
  const aside = findByAnyId(set_aside, given);
  throw new UsageError(
    aside
      ? `finding ${aside.id} was set aside as ${aside.why}; leave it out of --only`
      : `this review has no finding "${clip(given, 40)}"; run the command without --only to see the ids`,
  );
}
