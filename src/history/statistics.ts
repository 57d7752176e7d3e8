// The figures of `history --stats` and `personas audit`: what became of each reviewer's and each persona's findings.

import type { KnownFinding } from '../../schemas/ledger.ts';
import type { Finding, ReviewerRow } from '../../schemas/report.ts';
import type { Pools } from '../config/personas/pools.ts';
import { idsOf } from '../findings/merge.ts';
import type { Env } from '../platform/env.ts';
import { byText, groupBy, sum, unique } from '../platform/lists.ts';
import { failedToAnswer } from '../report/verdict.ts';
import { totalUsage } from '../reviewers/runner.ts';
import { readAllLedgers } from './ledger-file.ts';
import { type OnDamage, type SavedReview, savedReports } from './saved-reviews.ts';
import { readVersion1 } from './version-1.ts';

/** The findings of every repository, including those in which only an earlier release has been used. */
export async function allKnownFindings(env: Env, onDamage: OnDamage): Promise<KnownFinding[]> {
  const known = (await readAllLedgers(env, onDamage)).flatMap((ledger) => ledger.known);
  const ids = new Set(known.flatMap(({ finding }) => idsOf(finding)));
  return [...known, ...(await readVersion1(env)).known.filter(({ finding }) => !ids.has(finding.id))];
}

const NO_FINDINGS = { raised: 0, alone: 0, fixed: 0, dismissed: 0, refuted: 0, open: 0 };

// The user or another reviewer's speed ended these, so they are not this reviewer's failures.
const NOT_ITS_FAULT = ['quorum', 'interrupted', 'max_calls'];

export async function reviewerStatistics(known: KnownFinding[], reviews: SavedReview[], onDamage: OnDamage) {
  const rows: ReviewerRow[] = [];
  for await (const { report } of savedReports(reviews, onDamage)) rows.push(...report.reviewers);
  const edits = reviews.flatMap(({ worker, calls, usage }) => (worker ? { ...worker, calls, usage } : []));
  const outcomes = countOutcomes(known, ({ reviewers }) => reviewers);
  const rowsByName = groupBy(
    rows.filter(({ cause }) => cause !== 'self'),
    ({ name }) => name,
  );
  return unique([...rowsByName.keys(), ...outcomes.keys(), ...edits.map(({ name }) => name)])
    .sort(byText)
    .map((name) => {
      const own = rowsByName.get(name) ?? [];
      const spent = [...own, ...edits.filter((edit) => edit.name === name)];
      return {
        name,
        reviews: own.length,
        ...(outcomes.get(name) ?? NO_FINDINGS),
        failures: own.filter((row) => failedToAnswer(row) && !NOT_ITS_FAULT.includes(row.cause ?? '')).length,
        seconds: Math.round(sum(spent.map(({ seconds }) => seconds)) * 10) / 10,
        calls: sum(spent.map(({ calls = 0 }) => calls)),
        usage: totalUsage(spent.map(({ usage }) => usage)),
      };
    });
}

// With fewer decided findings than this, a suggestion would be noise.
const ENOUGH = 3;

/** Personas are drawn from a fixed pool and an outside pool. `suggestion` says who might move between them. */
export function auditPersonas(known: KnownFinding[], pools: Pools) {
  const outcomes = countOutcomes(known, ({ reports }) =>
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

// A finding can be known on several branches. What became of it is the first of these that any of them says.
const OUTCOMES = ['dismissed', 'fixed', 'refuted', 'open'] as const;

/** Counts findings by who raised them and by what became of them. */
function countOutcomes(known: KnownFinding[], raisedBy: (finding: Finding) => string[]) {
  const counts = new Map<string, typeof NO_FINDINGS>();
  for (const records of groupBy(known, ({ finding }) => finding.id).values()) {
    const outcome = OUTCOMES.find((one) => records.some(({ status }) => status === one));
    const names = new Set(records.flatMap(({ finding }) => raisedBy(finding)));
    for (const name of names) {
      const own = counts.get(name) ?? { ...NO_FINDINGS };
      own.raised++;
      if (names.size === 1) own.alone++;
      if (outcome) own[outcome]++;
      counts.set(name, own);
    }
  }
  return counts;
}
