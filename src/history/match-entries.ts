// Decides which findings of a new round are ones that the ledger already has.

import type { LedgerEntry } from '../../schemas/ledger.ts';
import type { Finding, ReviewerFinding } from '../../schemas/report.ts';
import { atLeast } from '../../schemas/severity.ts';
import { SAME_STATEMENT_LINES } from '../findings/cluster.ts';
import { fingerprintOf, recognise, similarityBeyondCode } from '../findings/recognise.ts';
import { offendingCode } from '../findings/to-finding.ts';
import { excerptHash, findCurrentPlace } from './follow-code.ts';
import type { RoundFindings } from './reconcile.ts';

// How alike two findings have to be worded, apart from the names in the code that they are about.
const SOME_WORDS_SHARED = 0.05;
const MOST_WORDS_SHARED = 0.5;
// A wrong match with a dismissal hides a finding, so it needs more words in common, and gets a warning unless it has
// enough to be sure. docs/merging.md gives the error rates of these two thresholds.
const ENOUGH_FOR_A_DISMISSAL = 0.1;
const ENOUGH_TO_BE_SURE = 0.24;

type Matches = Map<Finding, LedgerEntry>;

/** Maps each finding that was raised before to its entry. */
export const matchEntries = (entries: LedgerEntry[], findings: Finding[], now: RoundFindings): Matches =>
  match(
    entries.filter(({ status }) => status !== 'lapsed'),
    findings,
    (fresh, entry) => couldBeReworded(fresh, entry, now),
  );

/** Maps each finding that one of these dismissals covers to it. */
export const matchDismissals = (dismissals: LedgerEntry[], findings: Finding[]): Matches =>
  dismissals.length === 0 ? new Map() : match(dismissals, findings, isDismissalReworded);

function match(
  entries: LedgerEntry[],
  findings: Finding[],
  mayMatch: (fresh: Finding, entry: LedgerEntry) => boolean,
): Matches {
  const pairAt = (entryIndex: number, findingIndex: number) => {
    const [entry, finding] = [entries[entryIndex], findings[findingIndex]];
    return entry && finding ? ([finding, entry] as const) : undefined;
  };
  const matches = recognise(
    entries.map(({ finding }) => fingerprintOf(finding)),
    findings.map(fingerprintOf),
    (entryIndex, findingIndex) => {
      const pair = pairAt(entryIndex, findingIndex);
      return pair !== undefined && mayMatch(...pair);
    },
  );
  const pairs = [...matches]
    .map(([findingIndex, entryIndex]) => pairAt(entryIndex, findingIndex))
    .filter((pair) => pair !== undefined);

  return new Map(
    pairs.filter(
      ([fresh, { status, finding }]) => (status !== 'dismissed' && status !== 'lapsed') || covers(finding, fresh),
    ),
  );
}

/** A dismissal covers nothing worse than what was dismissed, no other line, and nothing that a model has since grouped with it. */
function covers(dismissed: Finding, fresh: Finding): boolean {
  const wasSeen = (account: ReviewerFinding) =>
    dismissed.reports.some(
      (old) =>
        old.file === account.file &&
        (old.claim === account.claim || (dismissed.grouped_by && old.quote && old.quote === account.quote)),
    );
  return (
    atLeast(dismissed.severity, fresh.severity) &&
    (!fresh.grouped_by || fresh.reports.every(wasSeen)) &&
    // Two copies of a line give one id, if the claim is the same.
    (fresh.excerpt === null || isOnSameLine(dismissed, fresh))
  );
}

/** It has to be worded more like the dismissed finding than like any other that the user saw on that line. */
function isDismissalReworded(fresh: Finding, { finding: old, others_on_line: others = [] }: LedgerEntry): boolean {
  const similarity = similarityBeyondCode(old, fresh);
  return (
    similarity >= ENOUGH_FOR_A_DISMISSAL &&
    isOnSameLine(old, fresh) &&
    others.every((other) => similarityBeyondCode(other, fresh) < similarity)
  );
}

/** Whether a finding that a dismissal covers is worded so differently that it may be another problem on that line. */
export const isLooseMatch = (dismissed: Finding, fresh: Finding) =>
  dismissed.claim !== fresh.claim && similarityBeyondCode(dismissed, fresh) < ENOUGH_TO_BE_SURE;

/** A line with the same lines around it is the same one, wherever it has moved in its file. */
export const isOnSameLine = (old: Finding, fresh: Finding) =>
  offendingCode(old) === offendingCode(fresh) &&
  (old.line === fresh.line || (old.excerpt !== null && excerptHash(old) === excerptHash(fresh)));

function couldBeReworded(fresh: Finding, entry: LedgerEntry, now: RoundFindings): boolean {
  const { finding: old, status } = entry;
  // Reviewers are told not to repeat what they rule on, so a finding beside such a ruling is most likely another.
  const ruledOn = now.rulings.some(({ id, by }) => id === old.id && fresh.reviewers.includes(by));
  if (similarityBeyondCode(old, fresh) < (ruledOn ? MOST_WORDS_SHARED : SOME_WORDS_SHARED)) return false;
  if (status === 'dismissed') return isDismissalReworded(fresh, entry);
  const stillThere = findCurrentPlace(old, now)?.side === old.side && old.excerpt !== null;
  return !stillThere || Math.abs((old.line ?? 0) - (fresh.line ?? old.line ?? 0)) <= SAME_STATEMENT_LINES;
}
