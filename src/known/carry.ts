// `--track`: adds the findings that are still open to those of this review, and closes one only for a reason that can be
// checked. Silence changes nothing.

import type { KnownFinding } from '../../schemas/ledger.ts';
import type { Finding, SetAside } from '../../schemas/report.ts';
import type { Warning } from '../../schemas/warning.ts';
import type { FindingSet } from '../findings/collect.ts';
import type { ReviewedCode } from '../findings/locate.ts';
import { fromAccounts, idsOf, withIds } from '../findings/merge.ts';
import type { ReviewerRuling } from '../findings/read-seat-reply.ts';
import { groupBy, unique } from '../platform/lists.ts';
import type { KnownAccount, KnownAccounts } from './accounts.ts';
import { withEarlierAccounts } from './combine.ts';
import { holds, setAsideDismissed } from './dismissals.ts';
import { type Carried, findFix, fixedElsewhere, isEditedHere, isFixUndone } from './fixes.ts';
import { type Memory, toCarry } from './memory.ts';

type Outcome = { open?: Finding; fixed?: SetAside; warning?: Warning };

export function carryFindings(
  fresh: FindingSet,
  memory: Memory,
  known: KnownAccounts,
  allRulings: ReviewerRuling[],
  reviewed: ReviewedCode,
): FindingSet & { warnings: Warning[] } {
  const accountsOf = groupBy(known.all, (one) => one.known);
  const carried = toCarry(memory).map((one) => asItStands(one, accountsOf.get(one) ?? [], reviewed.code.digest));
  const carriedById = groupBy(carried, ({ finding }) => finding.id);
  const earlierOf = (finding: Finding) => idsOf(finding).flatMap((id) => carriedById.get(id) ?? []);
  const raisedAgain = new Set(fresh.findings.flatMap(earlierOf));
  // A ruling counts only for a finding that the reviewer was shown.
  const shown = new Set(memory.earlier.openFindings.map(({ id }) => id));
  // One that was raised again is not fixed, even if a dismissal then set it aside.
  const dismissed = new Set(fresh.setAside.filter(({ why }) => why === 'dismissed').flatMap(idsOf));
  const rulings = groupBy(
    allRulings.filter(({ id }) => shown.has(id) && !dismissed.has(id)),
    ({ id }) => id,
  );

  const outcomes = carried
    .filter((one) => !raisedAgain.has(one) && !(one.known.status === 'dismissed' && dismissed.has(one.finding.id)))
    .map((one) => afterRulings(one, rulings.get(one.finding.id) ?? [], memory, reviewed));
  const findings = [
    ...fresh.findings.map((finding) => {
      const open = earlierOf(finding).filter((one) => one.known.status === 'open');
      return withEarlierAccounts(
        finding,
        open.map((one) => one.finding),
      );
    }),
    ...outcomes.flatMap(({ open }) => open ?? []),
  ];
  const setAside = [...fresh.setAside, ...outcomes.flatMap(({ fixed }) => fixed ?? [])];
  const standing = setAsideDismissed({ findings, setAside }, known);
  return {
    ...standing,
    findings: standing.findings.map((finding) => {
      const rounds = new Set([...earlierOf(finding).flatMap((one) => one.known.rounds), reviewed.code.digest]).size;
      return { ...finding, state: rounds > 1 ? 'open' : 'new', rounds };
    }),
    warnings: outcomes.flatMap(({ warning }) => warning ?? []),
  };
}

function asItStands(known: KnownFinding, accounts: KnownAccount[], digest: string): Carried {
  const { severity, proof, dismissal } = known.finding;
  const finding = {
    ...withIds(fromAccounts(accounts.map(({ account }) => account)), [known.finding]),
    severity,
    ...(dismissal && { dismissal }),
    ...(proof && !known.rounds.includes(digest) && { proof: { ...proof, from_earlier_round: true } }),
  };
  return { known, accounts, finding };
}

function afterRulings(one: Carried, rulings: ReviewerRuling[], memory: Memory, reviewed: ReviewedCode): Outcome {
  const { known, finding } = one;
  if (known.status === 'dismissed' || known.status === 'refuted') {
    if (one.accounts.every(holds)) return memory.earlier.haveRead ? { open: finding } : {};
    return one.accounts.some(({ state }) => state === 'edited')
      ? {
          warning: {
            code: 'decision_lapsed',
            id: finding.id,
            decision: known.status,
            isShared: Boolean(known.decision),
          },
        }
      : {};
  }
  const unconfirmed = known.status === 'open' ? { open: { ...finding, carried: true } } : {};
  // What an older commit lacks is not thereby fixed, and what it has is not thereby back.
  if (!memory.isCurrent) return unconfirmed;
  // A dissent may come when the round is run again, from a seat that had failed, so it also reopens a fixed finding.
  if (rulings.some(({ result }) => result === 'still_open')) return { open: finding };
  if (known.status !== 'open') return isFixUndone(one, reviewed.code) ? { open: finding } : {};

  const [fixed] = rulings.flatMap((ruling) => {
    const fix = findFix(ruling, one, memory.contents, reviewed);
    return fix ? { reason: `${ruling.by}: ${ruling.reason}`, fix } : [];
  });
  const { reason = '', fix } = fixed ?? fixedElsewhere(known, memory, reviewed.code) ?? {};
  if (fix) return { fixed: { ...finding, why: 'fixed', reason, fix } };
  if (known.confirmed.digest === reviewed.code.digest) return unconfirmed;
  if (rulings.length === 0) {
    // Running the check again calls nobody, so whoever has pushed a fix needs to be told how to get a ruling.
    const mayBeFixed = known.posted && one.accounts.every((account) => isEditedHere(account) && !account.hasLine);
    return mayBeFixed ? { ...unconfirmed, warning: { code: 'no_ruling', id: finding.id } } : unconfirmed;
  }
  const reviewers = unique(rulings.map(({ by }) => by));
  return { ...unconfirmed, warning: { code: 'ruling_ignored', id: finding.id, reviewers } };
}
