// Merges the reviewers' separate findings into one finding for each problem, gives each an id, and ranks them.

import type { Finding, ReviewerFinding } from '../../schemas/report.ts';
import { bySeverity } from '../../schemas/severity.ts';
import { digest } from '../platform/digest.ts';
import { findById } from '../platform/ids.ts';
import { byText, groupBy, joinOverlapping, unique, uniqueBy } from '../platform/lists.ts';
import { cluster } from './cluster.ts';
import { byProof, isReproduced, type LocatedFinding, toFinding } from './to-finding.ts';

/** Neither the findings nor their order depend on the order of the input. */
export const mergeLocated = (located: LocatedFinding[]): Finding[] =>
  withDistinctIds(clusterAccounts(located).map(fromAccounts)).sort(byRank);

/**
 * Merges the findings of several reports. Each one's accounts stay together, and its id stays valid. An account that two
 * of them have makes them one.
 */
export function mergeAgain(findings: Finding[]): Finding[] {
  const accounts = findings.flatMap(unmerge);
  const sources = findings.flatMap((finding) =>
    finding.reports.map((report) => ({ finding, key: accountKey(report) })),
  );
  const sourcesOf = groupBy(sources, ({ key }) => key);
  const findingsWith = ({ report }: LocatedFinding) =>
    sourcesOf.get(accountKey(report))?.map(({ finding }) => finding) ?? [];
  const merged = joinOverlapping(clusterAccounts(accounts), (members) => members.flatMap(findingsWith)).map(
    (members) => {
      const finding = fromAccounts(members);
      const from = unique(members.flatMap(findingsWith)).sort(byRank);
      const lead = from.find(({ id }) => id === finding.id) ?? from[0] ?? finding;
      const { dismissal } = from.find((one) => one.dismissal) ?? {};
      const carried = from.every((one) => one.carried);
      return withIds({ ...finding, ...(dismissal && { dismissal }), ...(carried && { carried }) }, [lead, ...from]);
    },
  );
  return withDistinctIds(merged).sort(byRank);
}

/** Of two copies of one account, the one with the stronger proof stays. */
const withoutCopies = (located: LocatedFinding[]) =>
  uniqueBy(
    located.toSorted((a, b) => mostSevereFirst(a, b) || byProof(a, b)),
    ({ report }) => accountKey(report),
  );

function clusterAccounts(located: LocatedFinding[]): LocatedFinding[][] {
  const groups = cluster(
    withoutCopies(located).map((source) => {
      const { report, place } = source;
      // A quote tells two places apart only if its line has been checked against the code.
      return { ...report, seat: seatKey(report), quote: place.excerpt ? report.quote : undefined, source };
    }),
  );
  return groups.map((group) => group.map(({ source }) => source));
}

export const fromAccounts = (accounts: LocatedFinding[]) => toFinding(accounts.toSorted(mostSevereFirst));

/** Makes one finding of several. It has the id of the first, and the others' ids become its aliases. */
export function joinFindings(findings: [Finding, ...Finding[]]): Finding {
  if (findings.length === 1) return findings[0];
  const joined = fromAccounts(withoutCopies(findings.flatMap(unmerge)));
  const [severity = joined.severity] = [joined, ...findings].map((one) => one.severity).sort(bySeverity);
  const { dismissal } = findings.find((one) => one.dismissal) ?? {};
  return withIds({ ...joined, severity, ...(dismissal && { dismissal }) }, findings);
}

/** Takes a merged finding apart into its accounts. */
export function unmerge(finding: Finding): LocatedFinding[] {
  const { file, line, location, side, in_diff, excerpt, verification, proof, state, rounds, grouped_by } = finding;
  return finding.reports.map(({ place = { file, line, location, side, in_diff, excerpt }, ...report }) => ({
    report,
    place,
    grouped_by,
    verification,
    proof,
    state,
    rounds,
  }));
}

/** The finding with only some of its accounts. It keeps its ids. */
export function partOf(finding: Finding, accounts: LocatedFinding[]): Finding {
  if (accounts.length === finding.reports.length) return finding;
  const { carried, dismissal } = finding;
  return withIds({ ...fromAccounts(accounts), ...(carried && { carried }), ...(dismissal && { dismissal }) }, [
    finding,
  ]);
}

type Named = Pick<Finding, 'id' | 'aliases'>;

export const idsOf = ({ id, aliases = [] }: Named) => [id, ...aliases];

/** Finds what a user means by an id, an alias or the start of one. Of several with that id, the first counts. */
export function findByAnyId<T extends Named>(items: T[], given: string): T | undefined {
  const named = items.flatMap((item) => idsOf(item).map((id) => ({ id, item })));
  return findById(named, ({ id }) => id, given)?.item;
}

/** Gives a finding the id of the first of `named`, and all their other ids as aliases. */
export function withIds(finding: Finding, named: Named[]): Finding {
  const [id = finding.id, ...aliases] = unique(named.flatMap(idsOf));
  return { ...finding, id, ...(aliases.length > 0 && { aliases }) };
}

/** The id itself, or one made from it if that is taken. The result is added to `taken`. */
export function takeId(id: string, taken: Set<string>): string {
  let free = id;
  for (let copy = 1; taken.has(free); copy++) free = digest([id, `${copy}`], 12);
  taken.add(free);
  return free;
}

export const accountKey = (report: ReviewerFinding) =>
  JSON.stringify([seatKey(report), report.file, report.line, report.claim, report.evidence]);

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
  const taken = new Set<string>();
  return findings.sort((a, b) => (a.line ?? 0) - (b.line ?? 0)).map((one) => ({ ...one, id: takeId(one.id, taken) }));
}
