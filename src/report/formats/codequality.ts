// Renders a report in GitLab's Code Quality format, which a merge request shows as a list of problems.

import type { Finding, Report } from '../../../schemas/report.ts';
import { isBlocking } from '../../findings/blocking.ts';
import { digest } from '../../platform/digest.ts';
import { staysInTree } from '../../platform/files.ts';
import { toJson } from '../../platform/terminal.ts';
import { printableLine } from '../../platform/text.ts';
import { alertKeys } from './sarif.ts';
import { labelsOf, VERDICT_TEXT, whyIncomplete } from './wording.ts';

const SEVERITIES = { critical: 'blocker', high: 'critical', medium: 'major', low: 'minor' } as const;

/** GitLab needs a file and a line for every entry, so one without any goes at the top of the first changed file. */
export function toCodeQuality(report: Report): string {
  const fallback = { path: report.files[0] ?? '.', lines: { begin: 1 } };
  const keys = alertKeys(report.findings);
  const findings = report.findings.map((finding, index) => ({
    description: describe(finding),
    check_name: 'adversarial-review/finding',
    fingerprint: digest([keys[index] ?? finding.id], 32),
    severity: isBlocking(finding, 'low') ? SEVERITIES[finding.severity] : 'info',
    location: staysInTree(finding.file)
      ? { path: finding.file, lines: { begin: Math.max(1, finding.line ?? 1) } }
      : fallback,
  }));
  // The format has no place for a verdict, and an empty list would read as a clean review.
  const reasons = whyIncomplete(report).join('; ');
  const incomplete = {
    description: printableLine(`Incomplete review (${VERDICT_TEXT[report.verdict].toLowerCase()}): ${reasons}`),
    check_name: 'adversarial-review/incomplete',
    fingerprint: digest(['incomplete', reasons], 32),
    severity: 'major',
    location: fallback,
  };
  return toJson(report.complete ? findings : [incomplete, ...findings]);
}

function describe(finding: Finding): string {
  const labels = [...labelsOf(finding), `raised by ${finding.reviewers.join(', ')}`];
  return printableLine(`${finding.claim} (${labels.join('; ')})`);
}
