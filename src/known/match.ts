// Decides which fresh findings are known ones. A known finding gives its id to the accounts that repeat it, and a
// dismissed one sets them aside.

import type { KnownFinding } from '../../schemas/ledger.ts';
import type { Finding } from '../../schemas/report.ts';
import type { FindingSet } from '../findings/collect.ts';
import { accountKey, fromAccounts, idsOf, joinFindings, takeId, unmerge, withIds } from '../findings/merge.ts';
import type { LocatedFinding } from '../findings/to-finding.ts';
import { groupBy } from '../platform/lists.ts';
import type { KnownAccounts } from './accounts.ts';
import { dismissalOf, isDismissed, noteOnDismissal, setAsideDismissed } from './dismissals.ts';

/**
 * `takenIds` are those of all known findings, which a new one must not get. `compared` has the keys of the accounts that a
 * model has compared with the known ones on their code.
 */
export function matchKnown(
  { findings, setAside }: FindingSet,
  known: KnownAccounts,
  takenIds: string[],
  compared = new Set<string>(),
): FindingSet {
  const taken = new Set([...takenIds, ...setAside.map(({ id }) => id)]);
  const named = findings.flatMap((finding) =>
    splitByKnown(finding, known).map(({ part, old }) =>
      old ? withIds(part, [old.finding, ...openFindingsIn(part, known)]) : { ...part, id: takeId(part.id, taken) },
    ),
  );
  const matched = setAsideDismissed({ findings: named, setAside }, known);
  const joined = [...groupBy(matched.findings, ({ id }) => id).values()].map(joinFindings);
  return {
    ...matched,
    findings: joined.map((finding) => {
      const isCompared = finding.reports.every((report) => compared.has(accountKey(report)));
      const dismissal = noteOnDismissal(finding, known, isCompared || isSettled(finding, known));
      return dismissal ? { ...finding, dismissal } : finding;
    }),
  };
}

/**
 * Word matching may have merged the accounts of different known findings, which are taken apart again. A new account
 * stays with one that counts, and never joins a dismissed one.
 */
function splitByKnown(finding: Finding, known: KnownAccounts): { part: Finding; old?: KnownFinding }[] {
  const accounts = unmerge(finding).map((account) => {
    const dismissal = dismissalOf(account, known);
    return { account, dismissal, old: dismissal ?? repeatedFinding(account, known) };
  });
  const { old: counting } = accounts.find(({ old, dismissal }) => old && !dismissal) ?? {};
  const parts = groupBy(accounts, ({ old }) => old ?? counting);
  return [...parts].map(([old, own]) => ({
    part: parts.size === 1 ? finding : fromAccounts(own.map(({ account }) => account)),
    old,
  }));
}

/** An open finding can turn out to be a rewording of a dismissed one, and its id then has to lead there. */
const openFindingsIn = (part: Finding, known: KnownAccounts) =>
  unmerge(part)
    .flatMap((account) => known.repeatedBy(account))
    .flatMap((one) => (one.known.status === 'open' ? one.known.finding : []));

/** An open finding comes before one that was closed. */
function repeatedFinding(account: LocatedFinding, known: KnownAccounts): KnownFinding | undefined {
  const repeated = known.repeatedBy(account).map((one) => one.known);
  return repeated.find(({ status }) => status === 'open') ?? repeated[0];
}

/** Whether an earlier review listed this finding as one of its own, with no dismissal left to compare it with. */
export function isSettled(finding: Finding, known: KnownAccounts): boolean {
  const ids = idsOf(finding);
  return unmerge(finding).some((account) =>
    known.repeatedBy(account).some((one) => {
      const { id, dismissal } = one.known.finding;
      return ids.includes(id) && (isDismissed(one) || dismissal?.why !== 'resembles');
    }),
  );
}
