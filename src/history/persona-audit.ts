// The work of `personas audit`: counts how many of each persona's tracked findings were fixed or dismissed.
// Personas are drawn from a fixed pool and an outside pool, and these counts help the user to move one between them.

import type { Ledger } from '../../schemas/ledger.ts';
import type { Pools } from '../config/personas/pools.ts';
import { groupBy, unique, uniqueBy } from '../platform/lists.ts';

// With fewer decided findings than this, a suggestion would be noise.
const ENOUGH = 3;

/** What became of each persona's findings, and who might change pools. */
export function auditPersonas(ledgers: Ledger[], pools: Pools) {
  // A run of `fix` starts with a copy of its branch's dismissals.
  const raised = uniqueBy(
    ledgers.flatMap(({ entries }) => entries),
    ({ finding, status }) => finding.id + status,
  ).flatMap(({ finding, status }) =>
    unique(finding.reports.filter(({ citation }) => citation).map(({ role }) => role)).map((id) => ({ id, status })),
  );
  return [...groupBy(raised, ({ id }) => id)].map(([id, own]) => {
    const count = (...statuses: string[]) => own.filter(({ status }) => statuses.includes(status)).length;
    const [fixed, dismissed] = [count('fixed'), count('dismissed', 'lapsed')];
    const pool =
      (['fixed', 'outside'] as const).find((name) => pools[name].some((persona) => persona.id === id)) ?? 'none';
    const promote = pool === 'outside' && fixed >= 2 * dismissed && 'promote';
    const demote = pool === 'fixed' && dismissed >= 2 * fixed && 'demote';
    return {
      id,
      pool,
      fixed,
      dismissed,
      open: count('open'),
      suggestion: (fixed + dismissed >= ENOUGH && (promote || demote)) || null,
    };
  });
}
