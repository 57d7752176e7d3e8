// Recognises a finding that was raised before, although its line may have moved and its wording may differ. `--post`
// uses this, so that it does not repeat a comment.

import * as z from 'zod';
import type { Finding } from '../../schemas/report.ts';
import { bySeverity, SEVERITIES } from '../../schemas/severity.ts';
import { digest } from '../platform/digest.ts';
import { groupBy } from '../platform/lists.ts';
import { clip } from '../platform/text.ts';
import { cluster } from './cluster.ts';
import { normalizeCode } from './code-view.ts';
import { similarities } from './similarity.ts';
import { offendingCode } from './to-finding.ts';

/** Enough of a finding to recognise it. `code` is a hash of its line of code. */
export const fingerprintSchema = z.object({
  id: z.string(),
  severity: z.enum(SEVERITIES),
  file: z.string(),
  line: z.int().nullable(),
  code: z.string(),
  claim: z.string(),
  evidence: z.string(),
});
export type Fingerprint = z.infer<typeof fingerprintSchema>;

export function fingerprintOf(finding: Finding): Fingerprint {
  const { id, severity, file, line, claim, reports } = finding;
  const code = normalizeCode(offendingCode(finding));
  const evidence = clip(reports[0]?.evidence ?? '', 200);
  return { id, severity, file, line, code: code && digest([code], 8), claim: clip(claim, 300), evidence };
}

// Two findings about the very same line need fewer words in common than merging asks for, but they need some.
const SAME_CODE_SIMILARITY = 0.1;

/**
 * Maps the index of each finding in `now` to the index of the same finding in `before`, if there is one. No finding is
 * matched twice.
 */
export function recognise(before: Fingerprint[], now: Fingerprint[]): Map<number, number> {
  const matches = new Map<number, number>();
  const matchedBefore = new Set<number>();
  // `cluster` never groups two findings of one seat, so each list plays a seat.
  const unmatched = () => [
    ...before.flatMap((finding, index) => (matchedBefore.has(index) ? [] : { ...finding, seat: 'before', index })),
    ...now.flatMap((finding, index) => (matches.has(index) ? [] : { ...finding, seat: 'now', index })),
  ];
  type Candidate = ReturnType<typeof unmatched>[number];
  const matchWithin = (groups: Iterable<Candidate[]>, isSame = (_old: Candidate, _fresh: Candidate) => true) => {
    for (const group of groups) {
      for (const fresh of group.filter(({ seat }) => seat === 'now')) {
        const distance = ({ line }: Candidate) => Math.abs((line ?? 0) - (fresh.line ?? 0));
        const old = group
          .filter(({ seat, index }) => seat === 'before' && !matchedBefore.has(index))
          .sort((a, b) => distance(a) - distance(b))
          .slice(0, 5)
          .find((candidate) => isSame(candidate, fresh));
        if (!old) continue;
        matchedBefore.add(old.index);
        matches.set(fresh.index, old.index);
      }
    }
  };
  // Reviewers often rate one problem a level apart. Two levels apart, it is taken for another problem.
  const isPlausible = (old: Candidate, fresh: Candidate) => Math.abs(bySeverity(old.severity, fresh.severity)) <= 1;

  matchWithin(groupBy(unmatched(), ({ id }) => id).values());
  const withCode = unmatched().filter(({ code }) => code);
  matchWithin(
    groupBy(withCode, ({ file, code }) => `${code} ${file}`).values(),
    (old, fresh) => isPlausible(old, fresh) && (similarities([old, fresh])[1]?.[0] ?? 0) >= SAME_CODE_SIMILARITY,
  );
  matchWithin(cluster(unmatched()), isPlausible);
  return matches;
}
