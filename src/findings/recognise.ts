import * as z from 'zod';
import type { Finding } from '../../schemas/report.ts';
import { bySeverity, SEVERITIES } from '../../schemas/severity.ts';
import { digest } from '../platform/digest.ts';
import { groupBy } from '../platform/lists.ts';
import { clip } from '../platform/text.ts';
import { cluster } from './cluster.ts';
import { squash } from './code-view.ts';
import { codeOf } from './merge.ts';
import { similarities } from './similarity.ts';

/** Enough of a finding to know it again. `code` is a hash. */
export const traceSchema = z.object({
  id: z.string(),
  severity: z.enum(SEVERITIES),
  file: z.string(),
  line: z.int().nullable(),
  code: z.string(),
  claim: z.string(),
  evidence: z.string(),
});
export type Trace = z.infer<typeof traceSchema>;

export function traceOf(finding: Finding): Trace {
  const { id, severity, file, line, claim, reports } = finding;
  const code = squash(codeOf(finding));
  return {
    id,
    severity,
    file,
    line,
    code: code && digest([code], 8),
    claim: clip(claim, 300),
    evidence: clip(reports[0]?.evidence ?? '', 200),
  };
}

// On the very same code, fewer shared words are needed than merging asks for. With none, it is another problem.
const SAME_CODE_SIMILARITY = 0.1;

/**
 * For each of `now` that is one of `before`, its index and that one's. Each is matched at most once. `plausible` can veto a
 * match that rests on wording.
 */
export function recognise(
  before: Trace[],
  now: Trace[],
  plausible = (_old: number, _fresh: number) => true,
): Map<number, number> {
  const matches = new Map<number, number>();
  const taken = new Set<number>();
  const left = () => [
    ...before.flatMap((trace, index) => (taken.has(index) ? [] : { ...trace, seat: 'before', index })),
    ...now.flatMap((trace, index) => (matches.has(index) ? [] : { ...trace, seat: 'now', index })),
  ];
  type Side = ReturnType<typeof left>[number];
  const pairUp = (groups: Iterable<Side[]>, alike = (_old: Side, _fresh: Side) => true) => {
    for (const group of groups) {
      for (const fresh of group.filter(({ seat }) => seat === 'now')) {
        const distance = ({ line }: Side) => Math.abs((line ?? 0) - (fresh.line ?? 0));
        const nearest = group
          .filter(({ seat, index }) => seat === 'before' && !taken.has(index))
          .sort((a, b) => distance(a) - distance(b));
        const old = nearest.slice(0, 5).find((candidate) => alike(candidate, fresh));
        if (old) taken.add(old.index);
        if (old) matches.set(fresh.index, old.index);
      }
    }
  };

  pairUp(groupBy(left(), ({ id }) => id).values());
  // Reviewers differ by a level over one problem. Two levels apart, it is another.
  const mayBe = (old: Side, fresh: Side) =>
    Math.abs(bySeverity(old.severity, fresh.severity)) <= 1 && plausible(old.index, fresh.index);
  const sameCode = groupBy(
    left().filter(({ code }) => code),
    ({ file, code }) => `${code} ${file}`,
  );
  pairUp(
    sameCode.values(),
    (old, fresh) => mayBe(old, fresh) && (similarities([old, fresh])[1]?.[0] ?? 0) >= SAME_CODE_SIMILARITY,
  );
  pairUp(cluster(left()), mayBe);
  return matches;
}
