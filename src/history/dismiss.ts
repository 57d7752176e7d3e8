// What `findings dismiss` and `findings reopen` do to a ledger.
import type { Ledger, LedgerEntry } from '../../schemas/ledger.ts';
import type { Finding } from '../../schemas/report.ts';
import { UsageError } from '../platform/errors.ts';
import { openIn } from './reconcile.ts';

export const dismissFinding = (ledger: Ledger, id: string, reason: string) =>
  changeEntry(ledger, id, () => ({ status: 'dismissed', reason }));

export const reopenFinding = (ledger: Ledger, id: string) =>
  changeEntry(ledger, id, (finding) => openIn(ledger.round?.number ?? 0, finding));

function changeEntry(
  ledger: Ledger,
  id: string,
  change: (finding: Finding) => Partial<LedgerEntry>,
): { ledger: Ledger } {
  const entry = ledger.entries.find(({ finding }) => finding.id === id);
  if (!entry) throw new UsageError(`no tracked finding has the id "${id}"; see \`adversarial-review findings list\``);
  return {
    ledger: {
      ...ledger,
      entries: ledger.entries.map((one) => (one === entry ? { ...one, ...change(one.finding) } : one)),
    },
  };
}
