// Writes a finding as one line of JSON, for a brief that shows it to another model.
import type { Finding } from '../../../schemas/report.ts';
import { unique } from '../../platform/lists.ts';
import { clip } from '../../platform/text.ts';

/** It does not say who raised the finding, so that a model judges the claim and not its source. */
export function findingLine({ id, severity, file, line, claim, reports }: Finding): string {
  const { evidence = '', quote = '' } = reports.find((report) => report.claim === claim) ?? {};
  const others = unique(reports.map((report) => report.claim))
    .filter((other) => other !== claim)
    .slice(0, 8);
  return JSON.stringify({
    id,
    severity,
    file,
    line,
    claim: clip(claim, 1000),
    ...(others.length > 0 && { also_claimed: others.map((other) => clip(other, 300)) }),
    evidence: clip(evidence, 1500),
    quote: clip(quote, 500),
  });
}

export const findingLines = (findings: Finding[]) => findings.map(findingLine).join('\n');
