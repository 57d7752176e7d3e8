// Merges the reviewers' separate findings into one finding for each problem, gives each an id, and ranks them.
import type { Finding, Place, ReviewerFinding } from '../../schemas/report.ts';
import { atLeast, bySeverity, SEVERITIES } from '../../schemas/severity.ts';
import { digest } from '../platform/digest.ts';
import { byText, unique, uniqueBy } from '../platform/lists.ts';
import { cluster, SAME_FUNCTION_LINES } from './cluster.ts';
import { normalizeCode } from './code-view.ts';

/** One reviewer's finding, with the place where its code really is. The other keys come from an earlier merge. */
export type LocatedFinding = {
  report: ReviewerFinding;
  place: Place;
  /** The finding that a model grouped it into. Merging again keeps such a group together. */
  grouped?: { id: string; by: string };
} & Pick<Finding, 'verification' | 'state' | 'rounds'>;

/** Neither the findings nor their order depend on the order of the input. */
export function mergeLocated(located: LocatedFinding[]): Finding[] {
  const distinct = uniqueBy(located.toSorted(mostSevereFirst), ({ report }) =>
    JSON.stringify([seatKey(report), report.file, report.line, report.claim, report.evidence]),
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
  const { id, file, line, location, side, in_diff, excerpt, verification, state, rounds, grouped_by } = finding;
  const grouped = grouped_by === undefined ? undefined : { id, by: grouped_by };
  const place = { file, line, location, side, in_diff, excerpt };
  return finding.reports.map((report) => ({ report, place, grouped, verification, state, rounds }));
}

/** The order of a report's findings. */
export const byRank = (a: Finding, b: Finding) =>
  Number(a.preexisting ?? false) - Number(b.preexisting ?? false) ||
  Number(a.location === 'not_found') - Number(b.location === 'not_found') ||
  bySeverity(a.severity, b.severity) ||
  b.vendors.length - a.vendors.length ||
  byText(a.file, b.file) ||
  (a.line ?? 0) - (b.line ?? 0) ||
  byText(a.claim, b.claim);

/** The line of code that a finding is about or, if it has none, its quote. */
export const offendingCode = ({ excerpt, line, reports }: Pick<Finding, 'excerpt' | 'line' | 'reports'>) =>
  excerpt?.lines[(line ?? 0) - excerpt.start]?.trim() || (reports[0]?.quote ?? '');

export const seatKey = ({ reviewer, role, part }: Pick<ReviewerFinding, 'reviewer' | 'role' | 'part'>) =>
  `${reviewer} ${role} ${part}`;

const mostSevereFirst = ({ report: a }: LocatedFinding, { report: b }: LocatedFinding) =>
  bySeverity(a.severity, b.severity) ||
  byText(seatKey(a), seatKey(b)) ||
  byText(a.claim, b.claim) ||
  byText(a.evidence, b.evidence);

const BEST_LOCATION_FIRST: Place['location'][] = ['changed', 'unchanged', 'none', 'not_found'];

const vagueness = ({ place }: LocatedFinding) =>
  BEST_LOCATION_FIRST.indexOf(place.location) * 4 + (place.file ? 0 : 2) + Number(place.line === null);

const leastVague = (group: LocatedFinding[]) =>
  group.reduce((best, member) => (vagueness(member) < vagueness(best) ? member : best));

const liesApart = ({ file, line }: ReviewerFinding, place: Place) =>
  file !== '' && line !== null && (file !== place.file || Math.abs(line - (place.line ?? line)) > SAME_FUNCTION_LINES);

function toFinding(group: LocatedFinding[]): Finding {
  const reports = group.map(({ report }) => report);
  const best = leastVague(group);
  const worst = group.reduce((most, member) => (atLeast(most.report.severity, member.report.severity) ? most : member));
  const { severity } = worst.report;
  // If the accounts are about different places, the claim and the place have to come from the same one.
  const atOwnPlace = group.filter(
    ({ report, place }) => report.severity === severity && place.excerpt && !liesApart(report, place),
  );
  const lead = atOwnPlace.length > 0 && liesApart(worst.report, best.place) ? leastVague(atOwnPlace) : undefined;
  const [{ place }, { claim }] = [lead ?? best, (lead ?? worst).report];
  // Personas of different vendors that agree raise a finding by one level, up to high.
  const personaVendors = unique(reports.filter(({ citation }) => citation).map(({ vendor }) => vendor));
  const promoted =
    personaVendors.length > 1 && !atLeast(severity, 'high') ? SEVERITIES[SEVERITIES.indexOf(severity) - 1] : undefined;
  const { verification } = group.find((member) => member.verification) ?? {};
  const { state, rounds } = group.find((member) => member.state) ?? {};
  const { grouped } = group.find((member) => member.grouped) ?? {};
  const { suggestion } = reports.find((report) => report.suggestion) ?? {};
  const related = otherPlaces(place, group);
  // The line number is left out of the id, so that the id survives moved code.
  const code = normalizeCode(offendingCode({ ...place, reports }));
  return {
    id: digest([place.file, code, normalizeCode(claim.normalize('NFKC').toLowerCase())], 12),
    severity: promoted ?? severity,
    claim,
    ...place,
    reviewers: unique(reports.map(({ reviewer }) => reviewer)),
    vendors: unique(reports.map(({ vendor }) => vendor)),
    reports,
    ...(related.length > 0 && { related }),
    ...(suggestion && { suggestion }),
    ...(isPreexisting({ ...best.place, reports }) && { preexisting: true }),
    ...(grouped && { grouped_by: grouped.by }),
    ...(promoted && { promoted_from: severity }),
    ...(verification && { verification }),
    ...(state && { state, rounds }),
  };
}

/** One reviewer's word is not enough to stop another's finding from blocking, and nobody's is for a changed line. */
export const isPreexisting = ({ location, reports }: Pick<Finding, 'location' | 'reports'>) =>
  location === 'unchanged' && reports.every(({ preexisting }) => preexisting);

// Lines this close are one statement.
const NEAR_LINES = 3;

/** The places that the reviewers named as related, and those of their findings that lie elsewhere. */
function otherPlaces(own: Place, group: LocatedFinding[]): NonNullable<Finding['related']> {
  const places = group.flatMap(({ report: { file, line, related = [] }, place }) => [
    ...(place.excerpt && line !== null && (file !== own.file || Math.abs(line - (own.line ?? line)) > NEAR_LINES)
      ? [{ file, line }]
      : []),
    ...related,
  ]);
  return uniqueBy(places, ({ file, line }) => `${line} ${file}`).filter(
    ({ file, line }) => file !== own.file || line !== own.line,
  );
}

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
