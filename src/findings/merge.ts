import type { Finding, Place, Testimony } from '../../schemas/report.ts';
import { atLeast, bySeverity, SEVERITIES } from '../../schemas/severity.ts';
import { digest } from '../platform/digest.ts';
import { byText, unique, uniqueBy } from '../platform/lists.ts';
import { cluster } from './cluster.ts';
import { squash } from './code-view.ts';

/** One seat's finding, at the place where it turned out to be. */
export type Claim = { testimony: Testimony; place: Place } & Pick<Finding, 'verification' | 'state' | 'rounds'>;

/** One finding for each problem, sorted. Neither depends on the order of the claims. */
export function mergeClaims(claims: Claim[]): Finding[] {
  const sorted = claims.toSorted(strongestFirst);
  const distinct = uniqueBy(sorted, ({ testimony }) =>
    JSON.stringify([seatOf(testimony), testimony.file, testimony.line, testimony.claim, testimony.evidence]),
  );
  const groups = cluster(
    distinct.map((claim) => {
      const { testimony, place } = claim;
      // A quote tells two places apart only if its line has been checked.
      return {
        ...testimony,
        seat: seatOf(testimony),
        quote: place.excerpt ? testimony.quote : undefined,
        source: claim,
      };
    }),
  );
  return withDistinctIds(groups.map((group) => toFinding(group.map(({ source }) => source).sort(strongestFirst)))).sort(
    byRank,
  );
}

/** A report's finding, taken apart to be merged again. */
export function claimsOf(finding: Finding): Claim[] {
  const { file, line, location, side, in_diff, excerpt, verification, state, rounds } = finding;
  const place = { file, line, location, side, in_diff, excerpt };
  return finding.reports.map((testimony) => ({ testimony, place, verification, state, rounds }));
}

/** The order of a report's findings. */
export const byRank = (a: Finding, b: Finding) =>
  Number(a.location === 'not_found') - Number(b.location === 'not_found') ||
  bySeverity(a.severity, b.severity) ||
  b.vendors.length - a.vendors.length ||
  byText(a.file, b.file) ||
  (a.line ?? 0) - (b.line ?? 0) ||
  byText(a.claim, b.claim);

/** The findings that `--fail-on` and the verdict go by. */
export const blocking = (findings: Finding[], floor: Finding['severity']) =>
  findings.filter(({ severity, location }) => atLeast(severity, floor) && location !== 'not_found');

/** The line of code that a finding is about, or failing that its quote. */
export const codeOf = ({ excerpt, line, reports }: Pick<Finding, 'excerpt' | 'line' | 'reports'>) =>
  excerpt?.lines[(line ?? 0) - excerpt.start]?.trim() || (reports[0]?.quote ?? '');

export const seatOf = ({ reviewer, role, part }: Pick<Testimony, 'reviewer' | 'role' | 'part'>) =>
  `${reviewer} ${role} ${part}`;

const strongestFirst = ({ testimony: a }: Claim, { testimony: b }: Claim) =>
  bySeverity(a.severity, b.severity) ||
  byText(seatOf(a), seatOf(b)) ||
  byText(a.claim, b.claim) ||
  byText(a.evidence, b.evidence);

const CERTAINTY: Place['location'][] = ['changed', 'unchanged', 'none', 'not_found'];

function toFinding(group: Claim[]): Finding {
  const reports = group.map(({ testimony }) => testimony);
  const certainty = ({ place }: Claim) =>
    CERTAINTY.indexOf(place.location) * 4 + (place.file ? 0 : 2) + Number(place.line === null);
  const { place } = group.reduce((best, claim) => (certainty(claim) < certainty(best) ? claim : best));
  const { severity, claim } = reports.reduce((best, report) =>
    bySeverity(report.severity, best.severity) < 0 ? report : best,
  );
  const personaVendors = unique(reports.filter(({ citation }) => citation).map(({ vendor }) => vendor));
  const promoted =
    personaVendors.length > 1 && !atLeast(severity, 'high') ? SEVERITIES[SEVERITIES.indexOf(severity) - 1] : undefined;
  const { verification } = group.find((member) => member.verification) ?? {};
  const { state, rounds } = group.find((member) => member.state) ?? {};
  return {
    id: digest(
      [
        place.file,
        squash(
          codeOf({
            ...place,
            reports,
          }),
        ),
        squash(claim.normalize('NFKC').toLowerCase()),
      ],
      12,
    ),
    severity: promoted ?? severity,
    claim,
    ...place,
    reviewers: unique(reports.map(({ reviewer }) => reviewer)),
    vendors: unique(reports.map(({ vendor }) => vendor)),
    reports,
    ...(promoted && { promoted_from: severity }),
    ...(verification && { verification }),
    ...(state && {
      state,
      rounds,
    }),
  };
}

/** One mistake made twice in the same words is told apart by its order in the file. */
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
