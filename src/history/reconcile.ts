// Compares the findings of a new round with those in the ledger, and decides which are new, open, fixed or dismissed.

import type { LedgerEntry } from '../../schemas/ledger.ts';
import type { Finding, Place } from '../../schemas/report.ts';
import { atLeast } from '../../schemas/severity.ts';
import type { FileDiff } from '../change/change.ts';
import type { FindingSet } from '../findings/collect.ts';
import type { Locate } from '../findings/locate.ts';
import { byRank, offendingCode } from '../findings/merge.ts';
import type { ReviewerRuling } from '../findings/read-seat-reply.ts';
import { fingerprintOf, recognise } from '../findings/recognise.ts';
import { groupBy, unique, uniqueBy } from '../platform/lists.ts';

/** What one round found, and the means to look for earlier findings in its code. */
export type RoundFindings = FindingSet & {
  round: number;
  rulings: ReviewerRuling[];
  locate: Locate;
  files: FileDiff[];
};

/** The state of an entry that someone has said is open in this round. */
export const openIn = (round: number) =>
  ({ status: 'open', reason: `held open in round ${round}`, confirmed_in: round }) as const;

export function reconcileFindings(stored: LedgerEntry[], now: RoundFindings): FindingSet & { entries: LedgerEntry[] } {
  const entries = stored.map((entry) => follow(entry, now));
  const live = entries.filter(({ status }) => status !== 'lapsed');
  const matches = recognise(
    live.map(({ finding }) => fingerprintOf(finding)),
    now.findings.map(fingerprintOf),
    (old, fresh) => couldBe(live[old], now.findings[fresh], now),
  );
  const setAside = [...now.setAside];
  const held = openIn(now.round);

  for (const [index, finding] of now.findings.entries()) {
    const entry = live[matches.get(index) ?? -1];
    if (!entry) entries.push({ finding: { ...finding, id: unusedId(finding.id, entries) }, ...held, rounds: [] });
    else if (entry.status === 'dismissed')
      setAside.push({ ...finding, id: entry.finding.id, why: 'dismissed', reason: entry.reason });
    else Object.assign(entry, held, { finding: restated(entry.finding, finding) });
  }

  const rulings = groupBy(now.rulings, ({ id }) => id);
  for (const entry of live.filter(({ status, confirmed_in }) => status !== 'dismissed' && confirmed_in !== now.round)) {
    const [ruling, ...others] = rulings.get(entry.finding.id) ?? [];
    if (!ruling) continue;
    // The dissent may come in a rerun, from a seat that had failed.
    if ([ruling, ...others].some(({ result }) => result === 'still_open')) Object.assign(entry, held);
    else if (entry.status === 'open') {
      Object.assign(entry, { status: 'fixed', reason: `${ruling.by}: ${ruling.reason}` });
      setAside.push({ ...entry.finding, why: 'fixed', reason: entry.reason });
    }
  }

  const open = entries.filter(({ status }) => status === 'open');
  for (const entry of open) entry.rounds = unique([...entry.rounds, now.round]);
  const findings = open.map(
    ({ finding, rounds }): Finding => ({
      ...finding,
      state: rounds.length > 1 ? 'open' : 'new',
      rounds: rounds.length,
    }),
  );
  return { entries, findings: findings.sort(byRank), setAside };
}

// Lines this close are one statement.
const NEAR = 3;

/** Whether a finding in other words could be this entry. A dismissal covers only its own code, and nothing worse. */
function couldBe(entry: LedgerEntry | undefined, fresh: Finding | undefined, { locate }: RoundFindings): boolean {
  if (!entry || !fresh) return false;
  const { finding: old, status } = entry;
  if (status === 'dismissed')
    return (
      atLeast(old.severity, fresh.severity) && old.line === fresh.line && offendingCode(old) === offendingCode(fresh)
    );
  const { excerpt, side } = locate({ file: old.file, line: old.line, quote: offendingCode(old) });
  const stillThere = excerpt !== null && side === old.side;
  return !stillThere || Math.abs((old.line ?? 0) - (fresh.line ?? old.line ?? 0)) <= NEAR;
}

/** A reviewer that rates it lower or quotes it badly this time does not make it any less real. */
function restated(old: Finding, fresh: Finding): Finding {
  if (fresh.location === 'not_found') return old;
  if (atLeast(fresh.severity, old.severity)) return { ...fresh, id: old.id };
  return { ...old, reports: uniqueBy([...old.reports, ...fresh.reports], ({ reviewer, claim }) => reviewer + claim) };
}

/** The entry, at the place where its code is now. */
function follow(entry: LedgerEntry, { locate, files }: RoundFindings): LedgerEntry {
  const { finding, status } = entry;
  if (status === 'lapsed' || !finding.file) return { ...entry };
  const pointer = { line: finding.line, quote: offendingCode(finding) };
  const isThere = ({ location, side }: Place) => location !== 'not_found' && (side === 'new' || finding.side === 'old');
  const here = locate({ ...pointer, file: finding.file });
  const fileIsGone = locate({ file: finding.file, line: null, quote: '' }).location === 'not_found';
  // A file that the branch added and then renamed is no rename against the base, so its code is looked for.
  const candidates =
    fileIsGone && pointer.quote ? files.filter(({ status: how }) => how === 'added' || how === 'renamed') : [];
  const place = [here, ...candidates.map(({ path }) => locate({ ...pointer, file: path }))].find(
    (one) => isThere(one) && (one === here || one.excerpt),
  );
  if (place) return { ...entry, finding: { ...finding, ...place } };
  const lapses = status === 'dismissed' && finding.location !== 'not_found';
  return { ...entry, status: lapses ? 'lapsed' : status, finding: { ...finding, in_diff: false } };
}

function unusedId(id: string, entries: LedgerEntry[]): string {
  const uses = entries.filter(({ finding }) => finding.id.startsWith(id)).length;
  return uses === 0 ? id : `${id}-${uses + 1}`;
}
