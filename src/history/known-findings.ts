// Gathers the findings that ledgers and saved reviews hold, each once, with what has become of it.

import type { Env } from '../../backends/backend.ts';
import type { LedgerEntry } from '../../schemas/ledger.ts';
import type { Finding, Report } from '../../schemas/report.ts';
import { bySeverity } from '../../schemas/severity.ts';
import { isReproduced } from '../findings/to-finding.ts';
import { UsageError } from '../platform/errors.ts';
import { findById } from '../platform/ids.ts';
import { groupBy, unique, uniqueBy } from '../platform/lists.ts';
import { clip } from '../platform/text.ts';
import { applyDismissals, asFinding } from './dismissals.ts';
import { ledgerFile } from './ledger-file.ts';
import { type OnDamage, type SavedReview, savedReports } from './saved-reviews.ts';

export type KnownFinding = Pick<LedgerEntry, 'finding' | 'reason' | 'rounds'> & {
  status: LedgerEntry['status'] | 'uncited';
  /** The open findings on its line in the review or ledger that it comes from, itself included. */
  onSameLine?: Finding[];
};

export const findingsIn = ({ findings, set_aside }: Report): KnownFinding[] => [
  ...findings.map((finding) => ({ finding, status: 'open' as const, reason: '', rounds: [] })),
  ...set_aside.map((one) => ({ finding: asFinding(one), status: one.why, reason: one.reason, rounds: [] })),
];

/**
 * The findings of a branch or pull request: those in its ledger, and those in these saved reviews of it, which come newest
 * first. An untracked review outranks the ledger, which knows nothing of it.
 */
export async function knownFindings(
  subject: string,
  reviews: SavedReview[],
  env: Env,
  onDamage: OnDamage,
): Promise<KnownFinding[]> {
  const { entries } = await ledgerFile(env, subject).read();
  const raised: KnownFinding[][] = [];
  for await (const { report } of savedReports(reviews, onDamage))
    raised.push(withSameLine(findingsIn(applyDismissals(report, entries))));
  const tracked = groupBy(entries, ({ finding }) => finding.id);
  const untracked = raised.flat().filter(({ finding }) => !finding.state || !tracked.has(finding.id));
  return [...groupBy([...untracked, ...withSameLine(entries)], ({ finding }) => finding.id)].map(([id, sightings]) => ({
    ...atItsWorst(sightings),
    rounds: tracked.get(id)?.[0].rounds ?? [],
  }));
}

function withSameLine(known: KnownFinding[]): KnownFinding[] {
  const lineOf = ({ file, line }: Finding) => `${line} ${file}`;
  const open = groupBy(
    known.filter(({ status }) => status === 'open').map(({ finding }) => finding),
    lineOf,
  );
  return known.map((one) => ({ ...one, onSameLine: open.get(lineOf(one.finding)) }));
}

/** The newest sighting counts. A later review that rates a finding lower, or does not prove it, takes nothing from it. */
function atItsWorst([newest, ...older]: [KnownFinding, ...KnownFinding[]]): KnownFinding {
  const open = [newest, ...older.filter(({ status }) => status === 'open')];
  const findings = open.map(({ finding }) => finding);
  const [severity = newest.finding.severity] = findings.map((one) => one.severity).sort(bySeverity);
  const { proof } = findings.find(isReproduced) ?? newest.finding;
  return {
    ...newest,
    finding: { ...newest.finding, severity, ...(proof && { proof }) },
    onSameLine: open.find(({ onSameLine = [] }) => onSameLine.length > 1)?.onSameLine,
  };
}

/**
 * Finds each id, or start of an id, in the first of these subjects that has it. `reviews` are the saved reviews of all of
 * them. Throws for an id that none has.
 */
export async function lookUpFindings(
  ids: string[],
  subjects: string[],
  reviews: SavedReview[],
  env: Env,
  onDamage: OnDamage,
): Promise<(KnownFinding & { subject: string })[]> {
  const found = new Map<string, KnownFinding & { subject: string }>();
  for (const subject of unique(subjects)) {
    const missing = ids.filter((id) => !found.has(id));
    if (missing.length === 0) break;
    const known = await knownFindings(
      subject,
      reviews.filter((review) => review.subject === subject),
      env,
      onDamage,
    );
    for (const id of missing) {
      const match = findById(known, ({ finding }) => finding.id, id);
      if (match) found.set(id, { ...match, subject });
    }
  }
  const unknown = ids.find((id) => !found.has(id));
  if (unknown === undefined) return uniqueBy(found.values(), ({ finding }) => finding.id);
  throw new UsageError(
    `no saved or tracked finding has the id "${clip(unknown, 40)}"; see \`adversarial-review findings list\``,
  );
}

// What became of a finding is the first of these that any ledger or review says.
const OUTCOMES = ['dismissed', 'lapsed', 'fixed', 'refuted', 'open', 'uncited'];

/** Counts findings by who raised them and by what became of them. A finding that was seen several times counts once. */
export function countOutcomes(all: KnownFinding[], raisedBy: (finding: Finding) => string[]) {
  const credits = [...groupBy(all, ({ finding }) => finding.id).values()].flatMap((sightings) => {
    const status = OUTCOMES.find((outcome) => sightings.some((one) => one.status === outcome));
    const names = new Set(sightings.flatMap(({ finding }) => raisedBy(finding)));
    return [...names].map((name) => ({ name, status, alone: names.size === 1 }));
  });
  const counts = [...groupBy(credits, ({ name }) => name)].map(([name, own]) => {
    const count = (...statuses: string[]) => own.filter(({ status = '' }) => statuses.includes(status)).length;
    const alone = own.filter((credit) => credit.alone).length;
    return [
      name,
      {
        raised: own.length,
        alone,
        fixed: count('fixed'),
        dismissed: count('dismissed', 'lapsed'),
        refuted: count('refuted'),
        open: count('open'),
      },
    ] as const;
  });
  return new Map(counts);
}
