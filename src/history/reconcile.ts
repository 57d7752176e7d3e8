import type { Entry } from '../../schemas/ledger.ts';
import type { Ruling } from '../../schemas/reply.ts';
import type { Finding, Place } from '../../schemas/report.ts';
import { atLeast } from '../../schemas/severity.ts';
import type { Change } from '../change/change.ts';
import type { Tally } from '../checks/verify.ts';
import type { Locate } from '../findings/locate.ts';
import { byRank, codeOf } from '../findings/merge.ts';
import { recognise, traceOf } from '../findings/recognise.ts';
import { groupBy, unique, uniqueBy } from '../platform/lists.ts';

export type Round = Tally & {
  round: number;
  rulings: (Ruling & { by: string })[];
  locate: Locate;
  change: Pick<Change, 'files'>;
};

/** A rerun replays the round's rulings. With this as its reason, a finding stays open whatever they say. */
export const heldOpenIn = (round: number) => `held open in round ${round}`;

/** Sets a round's findings against the ledger's. Only a ruling closes a finding; silence never does. */
export function reconcile(stored: Entry[], now: Round): Tally & { entries: Entry[] } {
  const entries = stored.map((entry) => follow(entry, now));
  const live = entries.filter(({ status }) => status !== 'lapsed');
  const matches = recognise(
    live.map(({ finding }) => traceOf(finding)),
    now.findings.map(traceOf),
    (old, fresh) => couldBe(live[old], now.findings[fresh], now),
  );
  const setAside = [...now.set_aside];
  const held = { status: 'open', reason: heldOpenIn(now.round) } as const;

  for (const [index, finding] of now.findings.entries()) {
    const entry = live[matches.get(index) ?? -1];
    if (!entry) entries.push({ finding: { ...finding, id: unusedId(finding.id, entries) }, ...held, rounds: [] });
    else if (entry.status === 'dismissed')
      setAside.push({ ...finding, id: entry.finding.id, why: 'dismissed', reason: entry.reason });
    else Object.assign(entry, held, { finding: restated(entry.finding, finding) });
  }

  const rulings = groupBy(now.rulings, ({ id }) => id);
  for (const entry of live.filter(({ status, reason }) => status !== 'dismissed' && reason !== held.reason)) {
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
  return { entries, findings: findings.sort(byRank), set_aside: setAside };
}

// Lines this close are one statement.
const NEAR = 3;

/** Whether a finding in other words could be this entry. A dismissal covers only its own code, and nothing worse. */
function couldBe(entry: Entry | undefined, fresh: Finding | undefined, { locate }: Round): boolean {
  if (!entry || !fresh) return false;
  const { finding: old, status } = entry;
  if (status === 'dismissed')
    return atLeast(old.severity, fresh.severity) && old.line === fresh.line && codeOf(old) === codeOf(fresh);
  const { excerpt, side } = locate({ file: old.file, line: old.line, quote: codeOf(old) });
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
function follow(entry: Entry, { locate, change }: Round): Entry {
  const { finding, status } = entry;
  if (status === 'lapsed' || !finding.file) return { ...entry };
  const pointer = { line: finding.line, quote: codeOf(finding) };
  const isThere = ({ location, side }: Place) => location !== 'not_found' && (side === 'new' || finding.side === 'old');
  const here = locate({ ...pointer, file: finding.file });
  const fileIsGone = locate({ file: finding.file, line: null, quote: '' }).location === 'not_found';
  // A file that the branch added and then renamed is no rename against the base, so its code is looked for.
  const candidates =
    fileIsGone && pointer.quote ? change.files.filter(({ status: how }) => how === 'added' || how === 'renamed') : [];
  const place = [here, ...candidates.map(({ path }) => locate({ ...pointer, file: path }))].find(
    (one) => isThere(one) && (one === here || one.excerpt),
  );
  if (place) return { ...entry, finding: { ...finding, ...place } };
  const lapses = status === 'dismissed' && finding.location !== 'not_found';
  return { ...entry, status: lapses ? 'lapsed' : status, finding: { ...finding, in_diff: false } };
}

function unusedId(id: string, entries: Entry[]): string {
  const uses = entries.filter(({ finding }) => finding.id.startsWith(id)).length;
  return uses === 0 ? id : `${id}-${uses + 1}`;
}
