// Decides which findings of a new round are ones that the ledger already has.

import type { LedgerEntry } from '../../schemas/ledger.ts';
import type { Finding } from '../../schemas/report.ts';
import { atLeast } from '../../schemas/severity.ts';
import { SAME_STATEMENT_LINES } from '../findings/cluster.ts';
import { fingerprintOf, recognise, similarityBeyondCode } from '../findings/recognise.ts';
import { offendingCode } from '../findings/to-finding.ts';
import { findCurrentPlace } from './follow-code.ts';
import type { RoundFindings } from './reconcile.ts';

// How alike two findings have to be worded, apart from the names in the code that they are about.
const SOME_WORDS_SHARED = 0.05;
const MOST_WORDS_SHARED = 0.5;

/** Maps each finding that was raised before to its entry. */
export function matchEntries(all: LedgerEntry[], findings: Finding[], now: RoundFindings): Map<Finding, LedgerEntry> {
  const entries = all.filter(({ status }) => status !== 'lapsed');
  const pairAt = (entryIndex: number, findingIndex: number) => {
    const [entry, finding] = [entries[entryIndex], findings[findingIndex]];
    return entry && finding ? ([finding, entry] as const) : undefined;
  };
  const matches = recognise(
    entries.map(({ finding }) => fingerprintOf(finding)),
    findings.map(fingerprintOf),
    (entryIndex, findingIndex) => {
      const pair = pairAt(entryIndex, findingIndex);
      return pair !== undefined && couldBeReworded(...pair, now);
    },
  );
  const pairs = [...matches]
    .map(([findingIndex, entryIndex]) => pairAt(entryIndex, findingIndex))
    .filter((pair) => pair !== undefined);
  // A dismissal covers nothing worse than what was dismissed, and nothing that a model has since grouped with it.
  const covers = (dismissed: Finding, fresh: Finding) =>
    atLeast(dismissed.severity, fresh.severity) && (!fresh.grouped_by || dismissed.grouped_by !== undefined);
  return new Map(pairs.filter(([fresh, { status, finding }]) => status !== 'dismissed' || covers(finding, fresh)));
}

function couldBeReworded(fresh: Finding, { finding: old, status }: LedgerEntry, now: RoundFindings): boolean {
  // Reviewers are told not to repeat what they rule on, so a finding beside such a ruling is most likely another.
  const ruledOn = now.rulings.some(({ id, by }) => id === old.id && fresh.reviewers.includes(by));
  if (similarityBeyondCode(old, fresh) < (ruledOn ? MOST_WORDS_SHARED : SOME_WORDS_SHARED)) return false;
  if (status === 'dismissed') return old.line === fresh.line && offendingCode(old) === offendingCode(fresh);
  const stillThere = findCurrentPlace(old, now)?.side === old.side && old.excerpt !== null;
  return !stillThere || Math.abs((old.line ?? 0) - (fresh.line ?? old.line ?? 0)) <= SAME_STATEMENT_LINES;
}
