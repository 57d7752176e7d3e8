// Merges findings that did not come from one of our reviews: the library's `mergeFindings`, and the files of bare
// findings that the `merge` command takes. There is no code to check them against, so their `location` is `none`.

import type { Finding } from '../../schemas/report.ts';
import { UsageError } from '../platform/errors.ts';
import { textAt } from '../platform/json.ts';
import { vendorOfReviewer } from '../reviewers/identity.ts';
import { unplaced } from './locate.ts';
import { mergeLocated } from './merge.ts';
import { readFinding } from './read-finding.ts';
import type { LocatedFinding } from './to-finding.ts';

/** A finding as a reviewer replies it. Findings of one reviewer and role are never merged with each other. */
export type ReplyFinding = {
  reviewer: string;
  claim: string;
  severity?: string;
  file?: string | null;
  line?: number | null;
  evidence?: string;
  quote?: string;
  related?: { file: string; line: number | null }[];
  vendor?: string;
  role?: string;
};

/** Merges findings from anywhere into one for each problem, most severe first. It calls no model. */
export const mergeFindings = (findings: readonly ReplyFinding[]): Finding[] =>
  mergeLocated(findings.map((finding, index) => readExternalFinding(finding, finding.reviewer, `findings.${index}`)));

/** `where` locates the value in an error message. */
export function readExternalFinding(value: unknown, reviewer: string, where: string): LocatedFinding {
  const read = readFinding(value);
  if (!read || !reviewer) throw new UsageError(`${where}: a finding needs a reviewer and a claim`);
  // A suggestion is offered only if its quote has been checked.
  const { related: pointers, proposal: _unchecked, ...finding } = read;
  const related = pointers?.flatMap(({ file, line }) => (line === null ? [] : { file, line }));
  const file = finding.file.replace(/^\.\//, '');
  const vendor = textAt(value, 'vendor') ?? vendorOfReviewer(reviewer);
  return {
    report: {
      reviewer,
      ...finding,
      ...(related && { related }),
      file,
      vendor,
      role: textAt(value, 'role') ?? 'reviewer',
      part: 1,
    },
    place: unplaced({ ...finding, file }, 'none'),
  };
}
