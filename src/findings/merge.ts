// Merges the reviewers' separate findings into one finding for each problem, gives each an id, and ranks them.

import type { Finding, ReviewerFinding } from '../../schemas/report.ts';
import { bySeverity } from '../../schemas/severity.ts';
import { digest } from '../platform/digest.ts';
import { byText, uniqueBy } from '../platform/lists.ts';
import { cluster } from './cluster.ts';
import { byProof, isReproduced, type LocatedFinding, toFinding } from './to-finding.ts';

/** Neither the findings nor their order depend on the order of the input. */
export function mergeLocated(located: LocatedFinding[]): Finding[] {
  // Of two copies of one account, the one with the stronger proof stays.
  const distinct = uniqueBy(
    located.toSorted((a, b) => mostSevereFirst(a, b) || byProof(a, b)),
    ({ report }) => JSON.stringify([seatKey(report), report.file, report.line, report.claim, report.evidence]),
  );
  const groups = cluster(
    distinct.map((source) => {
      const { report, place } = source;
      // A quote tells two places apart only if its line has been checked against the code.
      return { ...report, seat: seatKey(report), quote: place.excerpt ? report.quote : undefined, source };
    }),
  );
  const sources = rejoinGrouped(groups.map((group) => group.map(({ source }) => source)));
  return withDistinctIds(sources.map((group) => toFinding(group.sort(mostSevereFirst)))).sort(byRank);
}

function rejoinGrouped(clusters: LocatedFinding[][]): LocatedFinding[][] {
  const isGrouped = (members: LocatedFinding[]) => members.some(({ grouped }) => grouped);
  let joined: LocatedFinding[][] = [];
  for (const members of clusters.filter(isGrouped)) {
    const ids = new Set(members.flatMap(({ grouped }) => grouped?.id ?? []));
    const overlaps = (others: LocatedFinding[]) => others.some(({ grouped }) => grouped && ids.has(grouped.id));
    joined = [...joined.filter((others) => !overlaps(others)), [...joined.filter(overlaps).flat(), ...members]];
  }
  return [...clusters.filter((members) => !isGrouped(members)), ...joined];
}

/** Makes one finding of several that the reviewer `by` has called one fault. It keeps the id of the one whose place it has. */
export function joinFindings(findings: Finding[], by: string): Finding {
  const ranked = findings.toSorted(byRank);
  const joined = toFinding(ranked.flatMap(unmerge).sort(mostSevereFirst));
  const lead = ranked.find(({ file, line }) => file === joined.file && line === joined.line);
  const [severity = joined.severity] = [joined, ...ranked].map((one) => one.severity).sort(bySeverity);
  return { ...joined, id: lead?.id ?? joined.id, severity, grouped_by: by };
}

/** Takes a merged finding apart, so that it can be merged again with those of another report. */
export function unmerge(finding: Finding): LocatedFinding[] {
  const { id, file, line, location, side, in_diff, excerpt, verification, proof, state, rounds, grouped_by } = finding;
  const grouped = grouped_by === undefined ? undefined : { id, by: grouped_by };
  const place = { file, line, location, side, in_diff, excerpt };
  return finding.reports.map((report) => ({ report, place, grouped, verification, proof, state, rounds }));
}

/** The order of a report's findings. */
export const byRank = (a: Finding, b: Finding) =>
  Number(a.preexisting ?? false) - Number(b.preexisting ?? false) ||
  Number(a.location === 'not_found') - Number(b.location === 'not_found') ||
  bySeverity(a.severity, b.severity) ||
  Number(isReproduced(b)) - Number(isReproduced(a)) ||
  b.vendors.length - a.vendors.length ||
  byText(a.file, b.file) ||
  (a.line ?? 0) - (b.line ?? 0) ||
  byText(a.claim, b.claim);

export const seatKey = ({ reviewer, role, part }: Pick<ReviewerFinding, 'reviewer' | 'role' | 'part'>) =>
  `${reviewer} ${role} ${part}`;

const mostSevereFirst = ({ report: a }: LocatedFinding, { report: b }: LocatedFinding) =>
  bySeverity(a.severity, b.severity) ||
  byText(seatKey(a), seatKey(b)) ||
  byText(a.claim, b.claim) ||
  byText(a.evidence, b.evidence);

/** The same claim about two copies of the same code would get one id, so the later copy's id includes its position. */
function withDistinctIds(findings: Finding[]): Finding[] {
  const seen = new Map<string, number>();
  return findings
    .sort((a, b) => (a.line ?? 0) - (b.line ?? 0))
    .map((finding) => {
      const earlier = seen.get(finding.id) ?? 0;
      seen.set(finding.id, earlier + 1);
      return earlier === 0 ? finding : { ...finding, id: digest([finding.id, `${earlier}`], 12) };
    });
}
