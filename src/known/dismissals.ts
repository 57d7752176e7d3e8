// Sets aside the accounts that the user has dismissed, and says of a finding that still counts why a dismissal does not
// cover it. Every command applies dismissals through `setAsideDismissed`.

import type { KnownFinding } from '../../schemas/ledger.ts';
import type { Finding, SetAside } from '../../schemas/report.ts';
import { atLeast } from '../../schemas/severity.ts';
import type { FindingSet } from '../findings/collect.ts';
import { byRank, fromAccounts, idsOf, joinFindings, partOf, unmerge, withIds } from '../findings/merge.ts';
import type { LocatedFinding } from '../findings/to-finding.ts';
import { groupBy } from '../platform/lists.ts';
import { isSameSpot, type KnownAccount, KnownAccounts, storedAccounts } from './accounts.ts';

export const isDismissed = ({ known }: KnownAccount) => known.status === 'dismissed';

export const dismissalsIn = (known: KnownFinding[]) =>
  new KnownAccounts(storedAccounts(known.filter(({ status }) => status === 'dismissed')));

/** One that is only in the user's ledger, and not on a pull request. */
export const isPrivateDismissal = ({ why, dismissed_by }: SetAside) =>
  why === 'dismissed' && dismissed_by === undefined;

/** A dismissal holds only while its code is unchanged. */
export const holds = (one: KnownAccount) => isDismissed(one) && one.state === 'same';

/** A dismissal covers nothing that is rated higher than what the user saw. */
export const dismissalOf = (account: LocatedFinding, known: KnownAccounts): KnownFinding | undefined =>
  known.repeatedBy(account).find((one) => holds(one) && atLeast(one.known.finding.severity, account.report.severity))
    ?.known;

export const isCoveredBy = (finding: Finding, dismissals: KnownAccounts) =>
  unmerge(finding).every((account) => dismissalOf(account, dismissals));

/**
 * A finding of which only some accounts are dismissed stands with the others. If it has the id of that dismissal, it
 * stands whole, because one id names one finding.
 */
export function setAsideDismissed({ findings, setAside }: FindingSet, known: KnownAccounts): FindingSet {
  const standing: Finding[] = [];
  const dismissed = setAside.filter(({ why }) => why === 'dismissed');
  for (const finding of findings) {
    const parts = groupBy(unmerge(finding), (account) => dismissalOf(account, known));
    const rest = parts.get(undefined);
    if (rest) standing.push(partOf(finding, rest));
    for (const [dismissal, accounts] of parts) {
      if (!dismissal) continue;
      const { dismissal: _note, ...part } = parts.size === 1 ? finding : fromAccounts(accounts);
      const named = withIds(part, rest ? [dismissal.finding] : [dismissal.finding, finding]);
      dismissed.push({
        ...named,
        why: 'dismissed',
        reason: dismissal.reason,
        ...(dismissal.decision && { dismissed_by: dismissal.decision.by }),
      });
    }
  }
  const byId = groupBy(dismissed, ({ id }) => id);
  const standingIds = new Set(standing.flatMap(idsOf));
  return {
    findings: standing
      .map((finding) => joinFindings([finding, ...idsOf(finding).flatMap((id) => byId.get(id)?.map(asFinding) ?? [])]))
      .sort(byRank),
    setAside: [
      ...setAside.filter(({ why }) => why !== 'dismissed'),
      ...[...byId]
        .filter(([id]) => !standingIds.has(id))
        .map(([, parts]): SetAside => ({ ...parts[0], ...joinFindings(parts) })),
    ],
  };
}

export const asFinding = ({
  why: _why,
  reason: _reason,
  fix: _fix,
  dismissed_by: _by,
  ...finding
}: SetAside): Finding => finding;

type Note = NonNullable<Finding['dismissal']>;

const NOTES: Record<Note['why'], (id: string) => string> = {
  lapsed: (id) => `This was dismissed before as ${id}, but its code has changed since.`,
  rated_higher: (id) => `This was dismissed before as ${id}, but is now rated higher.`,
  resembles: (id) =>
    `This resembles the dismissed finding ${id} on the same code. No model has compared them, so it counts.`,
};

/** `isCompared` says that this finding is known to be another than the dismissed ones on its code. */
export function noteOnDismissal(finding: Finding, known: KnownAccounts, isCompared: boolean): Note | undefined {
  const accounts = unmerge(finding);
  const note = (why: Note['why'], found: KnownAccount | undefined) =>
    found && { id: found.known.finding.id, why, note: NOTES[why](found.known.finding.id) };
  const repeated = accounts.flatMap((account) => known.repeatedBy(account)).filter(isDismissed);
  const lapsed = accounts.flatMap((account) => known.lapsedFor(account));
  const alike = (isCompared ? [] : accounts).flatMap((account) => {
    const dismissed = known.onCodeOf(account).filter(holds);
    return dismissed.find((one) => isSameSpot(one.account, account)) ?? dismissed[0] ?? [];
  });
  const isLower = (one: KnownAccount) => holds(one) && !atLeast(one.known.finding.severity, finding.severity);
  return note('rated_higher', repeated.find(isLower)) ?? note('resembles', alike[0]) ?? note('lapsed', lapsed[0]);
}
