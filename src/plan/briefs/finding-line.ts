// Writes a finding as one line of JSON, for a brief that shows it to another model.
import type { Finding } from '../../../schemas/report.ts';
import { uniqueBy } from '../../platform/lists.ts';
import { clip } from '../../platform/text.ts';

/** It does not say who raised the finding, so that a model judges the claim and not its source. */
export function findingLine({ id, severity, file, line, claim, reports }: Finding): string {
  const sameClaim = reports.filter((report) => report.claim === claim);
  const lead = sameClaim.find((report) => report.file === file && report.line === line) ?? sameClaim[0];
  const { evidence = '', quote = '' } = lead ?? {};
  // A verdict or a ruling on this id is about every account, so the model has to see each claim and each place.
  const keyOf = (one: Pick<Finding, 'file' | 'line' | 'claim'>) => JSON.stringify([one.file, one.line, one.claim]);
  const others = uniqueBy(reports, keyOf)
    .filter((other) => keyOf(other) !== keyOf({ file, line, claim }))
    .map((other) => ({
      ...((other.file !== file || other.line !== line) && { file: other.file, line: other.line }),
      claim: clip(other.claim, 1000),
      evidence: clip(other.evidence, 500),
    }));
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
