import { textAt } from '../../backends/json.ts';
import type { Finding } from '../../schemas/report.ts';
import { UsageError } from '../platform/errors.ts';
import { backendNamed } from '../reviewers/identity.ts';
import { unplaced } from './locate.ts';
import { type Claim, mergeClaims } from './merge.ts';
import { readItem } from './read-finding.ts';

/** A finding as a reviewer replies it. Findings of one reviewer and role are never merged with each other. */
export type ReplyFinding = {
  reviewer: string;
  claim: string;
  severity?: string;
  file?: string | null;
  line?: number | null;
  evidence?: string;
  quote?: string;
  vendor?: string;
  role?: string;
};

/** Merges findings from anywhere. With no code to check them against, their `location` is `none`. */
export const mergeFindings = (findings: readonly ReplyFinding[]): Finding[] =>
  mergeClaims(findings.map((finding, index) => uncheckedClaim(finding, finding.reviewer, `findings.${index}`)));

export function uncheckedClaim(value: unknown, reviewer: string, where: string): Claim {
  const item = readItem(value);
  if (!item || !reviewer) throw new UsageError(`${where}: a finding needs a reviewer and a claim`);
  const file = item.file.replace(/^\.\//, '');
  const vendor = textAt(value, 'vendor') ?? vendorOfName(reviewer);
  return {
    testimony: { reviewer, ...item, file, vendor, role: textAt(value, 'role') ?? 'reviewer', part: 1 },
    place: unplaced({ ...item, file }, 'none'),
  };
}

export const vendorOfName = (reviewer: string) => backendNamed(reviewer)?.vendor ?? reviewer;
