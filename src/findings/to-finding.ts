// Makes one finding out of several reviewers' accounts of one problem: picks its severity, claim and place, and gives it
// an id.
import type { Finding, Place, ReviewerFinding } from '../../schemas/report.ts';
import { atLeast, SEVERITIES } from '../../schemas/severity.ts';
import { digest } from '../platform/digest.ts';
import { byText, unique, uniqueBy } from '../platform/lists.ts';
import { SAME_FUNCTION_LINES, SAME_STATEMENT_LINES } from './cluster.ts';
import { normalizeCode } from './code-view.ts';

/** One reviewer's finding, with the place where its code really is. The other keys come from an earlier merge. */
export type LocatedFinding = {
  report: ReviewerFinding;
  place: Place;
} & Pick<Finding, 'grouped_by' | 'verification' | 'proof' | 'state' | 'rounds'>;

/** The line of code that a finding is about or, if it has none, its quote. */
export const offendingCode = ({ excerpt, line, reports }: Pick<Finding, 'excerpt' | 'line' | 'reports'>) =>
  excerpt?.lines[(line ?? 0) - excerpt.start]?.trim() || (reports[0]?.quote ?? '');

/** Two claims are the same text if they differ only in letter case and white space. */
export const claimKey = (claim: string) => normalizeCode(claim.normalize('NFKC').toLowerCase());

const isSamePlace = (a: Place, b: Place) =>
  a.file === b.file && a.line === b.line && a.side === b.side && a.location === b.location;

const BEST_LOCATION_FIRST: Place['location'][] = ['changed', 'unchanged', 'none', 'not_found'];

const vagueness = ({ place }: LocatedFinding) =>
  BEST_LOCATION_FIRST.indexOf(place.location) * 4 + (place.file ? 0 : 2) + Number(place.line === null);

const leastVague = (group: LocatedFinding[]) =>
  group.reduce((best, member) => (vagueness(member) < vagueness(best) ? member : best));

const liesApart = ({ file, line }: ReviewerFinding, place: Place) =>
  file !== '' && line !== null && (file !== place.file || Math.abs(line - (place.line ?? line)) > SAME_FUNCTION_LINES);

export const isReproduced = ({ proof }: Finding) => proof?.result === 'reproduced';

/** A test that has shown the fault gives way only to another that does. */
export const withProof = <T extends Finding>(finding: T, proof: Finding['proof']): T =>
  proof && (proof.result === 'reproduced' || !isReproduced(finding)) ? { ...finding, proof } : finding;

const STRONGEST_PROOF_FIRST = ['reproduced', 'not_reproduced', 'inconclusive', undefined];

/** A test that fails shows more than another that passes. Equal results are ordered by content, so no input order counts. */
export const byProof = ({ proof: a }: LocatedFinding, { proof: b }: LocatedFinding) =>
  STRONGEST_PROOF_FIRST.indexOf(a?.result) - STRONGEST_PROOF_FIRST.indexOf(b?.result) ||
  byText(JSON.stringify(a ?? null), JSON.stringify(b ?? null));

/** `group` comes most severe first. */
export function toFinding(group: LocatedFinding[]): Finding {
  const best = leastVague(group);
  const worst = group.reduce((most, member) => (atLeast(most.report.severity, member.report.severity) ? most : member));
  const { severity } = worst.report;
  // If the accounts are about different places, the claim and the place have to come from the same one.
  const atOwnPlace = group.filter(
    ({ report, place }) => report.severity === severity && place.excerpt && !liesApart(report, place),
  );
  const lead = atOwnPlace.length > 0 && liesApart(worst.report, best.place) ? leastVague(atOwnPlace) : undefined;
  const { place } = lead ?? best;
  const { claim } = (lead ?? worst).report;
  const reports = group.map(({ report, place: own }) => (isSamePlace(own, place) ? report : { ...report, place: own }));
  // Personas of different vendors that agree raise a finding by one level, up to high.
  const personaVendors = unique(reports.filter(({ citation }) => citation).map(({ vendor }) => vendor));
  const promoted =
    personaVendors.length > 1 && !atLeast(severity, 'high') ? SEVERITIES[SEVERITIES.indexOf(severity) - 1] : undefined;
  const { verification } = group.find((member) => member.verification) ?? {};
  const { proof } = group.toSorted(byProof)[0] ?? {};
  const { state, rounds } = group.find((member) => member.state) ?? {};
  const { grouped_by } = group.find((member) => member.grouped_by) ?? {};
  const { suggestion } = reports.find((report) => report.suggestion) ?? {};
  const related = otherPlaces(place, group);
  // The line number is left out of the id, so that the id survives moved code.
  const code = normalizeCode(offendingCode({ ...place, reports }));
  return {
    id: digest([place.file, code, claimKey(claim)], 12),
    severity: promoted ?? severity,
    claim,
    ...place,
    reviewers: unique(reports.map(({ reviewer }) => reviewer)),
    vendors: unique(reports.map(({ vendor }) => vendor)),
    reports,
    ...(related.length > 0 && { related }),
    ...(suggestion && { suggestion }),
    ...(isPreexisting({ ...place, reports }) && { preexisting: true }),
    ...(grouped_by && { grouped_by }),
    ...(promoted && { promoted_from: severity }),
    ...(verification && { verification }),
    ...(proof && { proof }),
    ...(state && { state, rounds }),
  };
}

/** One reviewer's word is not enough to stop another's finding from blocking, and nobody's is for a changed line. */
const isPreexisting = ({ location, reports }: Pick<Finding, 'location' | 'reports'>) =>
  location === 'unchanged' && reports.every(({ preexisting }) => preexisting);

/** The places that the reviewers named as related, and those of their findings that lie elsewhere. */
function otherPlaces(own: Place, group: LocatedFinding[]): NonNullable<Finding['related']> {
  const places = group.flatMap(({ report: { file, line, related = [] }, place }) => [
    ...(place.excerpt &&
    line !== null &&
    (file !== own.file || Math.abs(line - (own.line ?? line)) > SAME_STATEMENT_LINES)
      ? [{ file, line }]
      : []),
    ...related,
  ]);
  return uniqueBy(places, ({ file, line }) => `${line} ${file}`).filter(
    ({ file, line }) => file !== own.file || line !== own.line,
  );
}
