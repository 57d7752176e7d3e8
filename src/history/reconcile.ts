// Compares the findings of a new round with those in the ledger, and decides which are new, open, fixed, refuted or
// dismissed. An open finding is closed only for a reason that can be checked. Silence never closes one.

import type { Ledger, LedgerEntry } from '../../schemas/ledger.ts';
import type { Finding, SetAside } from '../../schemas/report.ts';
import { atLeast } from '../../schemas/severity.ts';
import type { Warning } from '../../schemas/warning.ts';
import type { FileDiff } from '../change/change.ts';
import type { FindingSet } from '../findings/collect.ts';
import type { Locator } from '../findings/locate.ts';
import { byRank } from '../findings/merge.ts';
import type { ReviewerRuling } from '../findings/read-seat-reply.ts';
import { mayRemove } from '../findings/refutation.ts';
import { isReproduced } from '../findings/to-finding.ts';
import { groupBy, unique, uniqueBy } from '../platform/lists.ts';
import { excerptHash, findFix, followCode, hasSameCode, isFixUndone } from './follow-code.ts';
import { matchEntries } from './match-entries.ts';

/** What one round found, and what is needed to look for earlier findings in its code. */
export type RoundFindings = FindingSet & {
  round: number;
  rulings: ReviewerRuling[];
  /** Whether the reviewed code is the branch's newest. A review of other code closes nothing. */
  isCurrent: boolean;
  locator: Locator;
  files: FileDiff[];
  contents: NonNullable<Ledger['contents']>;
  vendorOf: (reviewer: string) => string;
};

/** The state of an entry that someone has said is open in this round. */
export const openIn = (round: number, finding: Finding) =>
  ({
    status: 'open',
    reason: `held open in round ${round}`,
    confirmed_in: round,
    confirmed_code: excerptHash(finding),
  }) as const;

type Reconciled = FindingSet & { entries: LedgerEntry[]; warnings: Warning[] };

export function reconcileFindings(stored: LedgerEntry[], now: RoundFindings): Reconciled {
  const followed = stored.map((entry) => followCode(withProofDated(entry, now.round), now));
  const refuted = now.setAside.filter(({ why }) => why === 'refuted');
  const matches = matchEntries(followed, [...now.findings, ...refuted], now);
  const raisedAgain = new Map([...matches].map(([finding, entry]) => [entry, finding]));
  const rulings = groupBy(now.rulings, ({ id }) => id);

  const updates = followed.map((entry): EntryUpdate => {
    const fresh = raisedAgain.get(entry);
    const refutation = refuted.find((one) => one === fresh);
    if (refutation) return afterRefutation(entry, refutation, now);
    return fresh ? afterRaisedAgain(entry, fresh, now) : afterRulings(entry, rulings.get(entry.finding.id) ?? [], now);
  });
  const entries = updates.map(({ entry }) => entry);
  for (const finding of now.findings.filter((one) => !matches.has(one))) {
    entries.push({
      finding: { ...finding, id: unusedId(finding.id, entries) },
      ...openIn(now.round, finding),
      rounds: [],
    });
  }

  const counted = entries.map((entry) =>
    entry.status === 'open' ? { ...entry, rounds: unique([...entry.rounds, now.round]) } : entry,
  );
  const findings = counted
    .filter(({ status }) => status === 'open')
    .map(
      ({ finding, rounds }): Finding => ({
        ...finding,
        state: rounds.length > 1 ? 'open' : 'new',
        rounds: rounds.length,
      }),
    );
  return {
    // After a review of other code, the earlier entries are stored as they were.
    entries: now.isCurrent
      ? counted
      : [...stored.map((entry, index) => keptOrReopened(entry, counted[index])), ...counted.slice(stored.length)],
    findings: findings.sort(byRank),
    setAside: [
      ...now.setAside.filter((one) => !matches.has(one)),
      ...updates.flatMap(({ setAside }) => setAside ?? []),
    ],
    warnings: updates.flatMap(({ warning }) => warning ?? []),
  };
}

function withProofDated(entry: LedgerEntry, round: number): LedgerEntry {
  const { finding, rounds } = entry;
  if (!finding.proof || rounds.includes(round)) return entry;
  return { ...entry, finding: { ...finding, proof: { ...finding.proof, from_earlier_round: true } } };
}

const keptOrReopened = (before: LedgerEntry, after: LedgerEntry | undefined) =>
  after?.status === 'open' && before.status !== 'open' ? after : before;

type EntryUpdate = { entry: LedgerEntry; setAside?: SetAside; warning?: Warning };

function afterRaisedAgain(entry: LedgerEntry, fresh: Finding, { round }: RoundFindings): EntryUpdate {
  const { finding: old, status, reason } = entry;
  if (status === 'dismissed') return { entry, setAside: { ...fresh, id: old.id, why: 'dismissed', reason } };
  const finding = status === 'open' ? combineAccounts(old, fresh) : { ...fresh, id: old.id };
  return { entry: { ...entry, ...openIn(round, finding), finding } };
}

/** The verifier saw only this round's account, so it closes the entry only if that says all that the entry does. */
function afterRefutation(entry: LedgerEntry, refuted: SetAside, now: RoundFindings): EntryUpdate {
  const { finding: old, status } = entry;
  const { why: _why, reason, ...fresh } = refuted;
  const setAside = { ...refuted, id: old.id };
  if (status !== 'open') return { entry, setAside };
  const both = combineAccounts(old, fresh);
  const { verification } = fresh;
  const closes =
    now.isCurrent && atLeast(fresh.severity, old.severity) && mayRemove(both, now.vendorOf(verification?.by ?? ''));
  if (closes) return { entry: { ...entry, status: 'refuted', reason, finding: both }, setAside };
  const finding: Finding = { ...both, verification: verification && { ...verification, result: 'disputed' } };
  return { entry: { ...entry, ...openIn(now.round, finding), finding } };
}

function afterRulings(entry: LedgerEntry, rulings: ReviewerRuling[], now: RoundFindings): EntryUpdate {
  const { finding, status, confirmed_in } = entry;
  if (status === 'fixed' && now.isCurrent && isFixUndone(entry, now)) {
    return { entry: { ...entry, ...openIn(now.round, finding) } };
  }
  if (rulings.length === 0 || !now.isCurrent || confirmed_in === now.round) return { entry };
  // A dissent may come when the round is run again, from a seat that had failed, so it also reopens a fixed finding.
  if (rulings.some(({ result }) => result === 'still_open')) {
    return { entry: status === 'open' || status === 'fixed' ? { ...entry, ...openIn(now.round, finding) } : entry };
  }
  if (status !== 'open') return { entry };
  const accepted = rulings
    .map((ruling) => ({ ...ruling, files: findFix(ruling, entry, now) }))
    .find(({ files }) => files);
  if (!accepted)
    return {
      entry,
      warning: { code: 'ruling_ignored', id: finding.id, reviewers: unique(rulings.map(({ by }) => by)) },
    };
  const reason = `${accepted.by}: ${accepted.reason}`;
  return {
    entry: { ...entry, status: 'fixed', reason, fixed_in_place: !hasSameCode(entry, now), fixed_files: accepted.files },
    setAside: { ...finding, why: 'fixed', reason },
  };
}

/** Keeps every reviewer's account. A lower rating or a worse location this time does not make the finding less real. */
function combineAccounts(old: Finding, fresh: Finding): Finding {
  const lead = fresh.location !== 'not_found' && atLeast(fresh.severity, old.severity) ? fresh : old;
  const other = lead === fresh ? old : fresh;
  const reports = uniqueBy(
    [...lead.reports, ...other.reports],
    ({ reviewer, role, claim }) => `${reviewer} ${role} ${claim}`,
  );
  return {
    ...lead,
    id: old.id,
    severity: atLeast(lead.severity, other.severity) ? lead.severity : other.severity,
    reviewers: unique(reports.map(({ reviewer }) => reviewer)),
    vendors: unique(reports.map(({ vendor }) => vendor)),
    reports,
    // A test that has shown the fault is what `fix` checks its edit by, so a later round without one does not replace it.
    proof: [fresh, old].find(isReproduced)?.proof ?? fresh.proof,
    preexisting: (old.preexisting && fresh.preexisting) || undefined,
  };
}

function unusedId(id: string, entries: LedgerEntry[]): string {
  const uses = entries.filter(({ finding }) => finding.id.startsWith(id)).length;
  return uses === 0 ? id : `${id}-${uses + 1}`;
}
