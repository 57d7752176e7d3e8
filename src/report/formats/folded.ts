// Chooses the findings that are shown in brief, so that a crowd of low ones does not bury one that matters.

import type { Finding } from '../../../schemas/report.ts';

const FEW = 3;

/** These are the low findings, if there are more than a few, and if there is anything more severe for them to bury. */
export function foldedAmong(findings: Finding[]): Set<Finding> {
  const low = findings.filter(({ severity }) => severity === 'low');
  return new Set(low.length > FEW && low.length < findings.length ? low : []);
}
