// The figures of `history --stats` and `personas audit`: what became of each reviewer's and each persona's findings.

import type { Ledger } from '../../schemas/ledger.ts';
import type { ReviewerRow } from '../../schemas/report.ts';
import type { Pools } from '../config/personas/pools.ts';
import { byText, groupBy, sum, unique } from '../platform/lists.ts';
import { failedToAnswer } from '../report/verdict.ts';
import { totalUsage } from '../reviewers/runner.ts';
import { countOutcomes, findingsIn, type KnownFinding } from './known-findings.ts';
import { type OnDamage, type SavedReview, savedReports } from './saved-reviews.ts';

/** Every finding of some ledgers and saved reviews, and each reviewer's row in each of those reviews. */
export type TrackRecord = { findings: KnownFinding[]; rows: ReviewerRow[] };

export async function readTrackRecord(
  reviews: SavedReview[],
  ledgers: Ledger[],
  onDamage: OnDamage,
): Promise<TrackRecord> {
  const findings: KnownFinding[][] = ledgers.map(({ entries }) => entries);
  const rows: ReviewerRow[] = [];
  for await (const { report } of savedReports(reviews, onDamage)) {
    // The ledger has the last word on a dismissal, because the user may have taken it back.
    findings.push(findingsIn(report).filter(({ status }) => status !== 'dismissed'));
    rows.push(...report.reviewers);
  }
  return { findings: findings.flat(), rows };
}

const NO_FINDINGS = { raised: 0, alone: 0, fixed: 0, dismissed: 0, refuted: 0, open: 0 };

// The user or another reviewer's speed ended these, so they are not this reviewer's failures.
const NOT_ITS_FAULT = ['quorum', 'interrupted', 'max_calls'];

export function reviewerStatistics({ findings, rows }: TrackRecord) {
  const outcomes = countOutcomes(findings, ({ reviewers }) => reviewers);
  const rowsByName = groupBy(
    rows.filter(({ cause }) => cause !== 'self'),
    ({ name }) => name,
  );
  return unique([...rowsByName.keys(), ...outcomes.keys()])
    .sort(byText)
    .map((name) => {
      const own = rowsByName.get(name) ?? [];
      return {
        name,
        reviews: own.length,
        ...(outcomes.get(name) ?? NO_FINDINGS),
        failures: own.filter((row) => failedToAnswer(row) && !NOT_ITS_FAULT.includes(row.cause ?? '')).length,
        seconds: Math.round(sum(own.map(({ seconds }) => seconds)) * 10) / 10,
        calls: sum(own.map(({ calls = 0 }) => calls)),
        usage: totalUsage(own.map(({ usage }) => usage)),
      };
    });
}

// With fewer decided findings than this, a suggestion would be noise.
const ENOUGH = 3;

/** Personas are drawn from a fixed pool and an outside pool. `suggestion` says who might move between them. */
export function auditPersonas({ findings }: TrackRecord, pools: Pools) {
  const outcomes = countOutcomes(findings, ({ reports }) =>
    reports.filter(({ citation }) => citation).map(({ role }) => role),
  );
  return [...outcomes].map(([id, { fixed, dismissed, open }]) => {
    const pool =
      (['fixed', 'outside'] as const).find((name) => pools[name].some((persona) => persona.id === id)) ?? 'none';
    const promote = pool === 'outside' && fixed >= 2 * dismissed && 'promote';
    const demote = pool === 'fixed' && dismissed >= 2 * fixed && 'demote';
    return {
      id,
      pool,
      fixed,
      dismissed,
      open,
      suggestion: (fixed + dismissed >= ENOUGH && (promote || demote)) || null,
    };
  });
}
