// Writes a finding as one line of JSON, for a brief that shows it to another model.
import type { Finding } from '../../../schemas/report.ts';
import { uniqueBy } from '../../platform/lists.ts';
import { clip } from '../../platform/text.ts';

/** It does not say who raised the finding, so that a model judges the claim and not its source. */
export function findingLine({ id, severity, file, line, claim, reports }: Finding): string {
  const { evidence = '', quote = '' } = reports.find((report) => report.claim === claim) ?? {};
  // A grouped finding's other accounts may be about other code, which a verifier has to see before it refutes them all.
  const others = uniqueBy(reports, (report) => report.claim)
    .filter((other) => other.claim !== claim)
    .slice(0, 8)
    .map((other) =>
      other.file === file && other.line === line
        ? clip(other.claim, 300)
        : { file: other.file, line: other.line, claim: clip(other.claim, 300), evidence: clip(other.evidence, 500) },
    );
  return JSON.stringify({
    id,
    severity,
    file,
    line,
    claim: clip(claim, 1000),
    ...(others.length > 0 && { also_claimed: others }),
    evidence: clip(evidence, 1500),
    quote: clip(quote, 500),
  });
}

export const findingLines = (findings: Finding[]) => findings.map(findingLine).join('\n');
