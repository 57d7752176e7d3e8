// Dismissals: records them in a ledger, and applies them to any report on that branch or pull request.

import type { Env } from '../../backends/backend.ts';
import type { Ledger, LedgerEntry } from '../../schemas/ledger.ts';
import type { Finding, Report, SetAside } from '../../schemas/report.ts';
import { atLeast } from '../../schemas/severity.ts';
import type { Warning } from '../../schemas/warning.ts';
import type { ReviewedCode } from '../findings/locate.ts';
import { byRank } from '../findings/merge.ts';
import { messageOf } from '../platform/errors.ts';
import { conclude } from '../report/verdict.ts';
import { addWarnings } from '../report/warnings.ts';
import { followCode } from './follow-code.ts';
import { ledgerFile } from './ledger-file.ts';
import { isLooseMatch, isOnSameLine, matchDismissals } from './match-entries.ts';
import { openIn } from './reconcile.ts';

/** `onSameLine` holds the findings that were listed with it on its line. */
export const dismissFinding = (ledger: Ledger, finding: Finding, reason: string, onSameLine: Finding[] = []) =>
  setEntry(ledger, finding, () => ({
    status: 'dismissed',
    reason,
    others_on_line: onSameLine.filter(({ id }) => id !== finding.id),
  }));

export const reopenFinding = (ledger: Ledger, finding: Finding) =>
  setEntry(ledger, finding, (kept) => openIn(ledger.round?.number ?? 0, kept));

/** A finding of an untracked review gets an entry here. A dismissal has to cover the worst rating that the user saw. */
function setEntry(
  ledger: Ledger,
  given: Finding,
  change: (finding: Finding) => Pick<LedgerEntry, 'status' | 'reason' | 'others_on_line'>,
): Ledger {
  const old = ledger.entries.find(({ finding }) => finding.id === given.id);
  const alreadyCovers = (known: Finding) =>
    atLeast(known.severity, given.severity) && !given.grouped_by && isOnSameLine(known, given);
  const finding = old && alreadyCovers(old.finding) ? old.finding : given;
  const entry = { rounds: [], ...old, finding, ...change(finding) };
  return {
    ...ledger,
    entries: old ? ledger.entries.map((one) => (one === old ? entry : one)) : [...ledger.entries, entry],
  };
}

const isDismissal = ({ status }: Pick<LedgerEntry, 'status'>) => status === 'dismissed' || status === 'lapsed';

/** A ledger that cannot be read is a warning, and every finding then counts. */
export async function withStoredDismissals(
  report: Report,
  subject: string,
  env: Env,
  code?: ReviewedCode,
): Promise<Report> {
  try {
    const { entries } = await ledgerFile(env, subject).read();
    const applied = applyDismissals(report, entries, code);
    return addWarnings(applied, looseMatchWarnings(applied, entries));
  } catch (error) {
    return addWarnings(report, [{ code: 'dismissals_not_read', reason: messageOf(error) }]);
  }
}

function looseMatchWarnings({ set_aside }: Report, entries: LedgerEntry[]): Warning[] {
  const dismissed = new Map(entries.filter(isDismissal).map(({ finding }) => [finding.id, finding]));
  return set_aside.flatMap((one) => {
    const seen = one.why === 'dismissed' && dismissed.get(one.id);
    return seen && isLooseMatch(seen, one) ? { code: 'dismissal_loosely_matched', id: one.id } : [];
  });
}

export function withoutDismissed(findings: Finding[], entries: LedgerEntry[], code: ReviewedCode): Finding[] {
  const dismissed = matchDismissals(dismissalsIn(entries, code), findings);
  return findings.filter((finding) => !dismissed.has(finding));
}

function dismissalsIn(entries: LedgerEntry[], code: ReviewedCode | undefined): LedgerEntry[] {
  const stored = entries.filter(isDismissal);
  return code ? stored.map((entry) => followCode(entry, code)).filter(({ status }) => status === 'dismissed') : stored;
}

/**
 * Sets aside what the ledger has as dismissed, and brings back what has been reopened since the report was made. With the
 * reviewed `code`, each dismissal first follows its line to where that is now.
 */
export function applyDismissals(report: Report, entries: LedgerEntry[], code?: ReviewedCode): Report {
  const dismissals = dismissalsIn(entries, code);
  const reopenedIds = new Set(entries.filter((entry) => !isDismissal(entry)).map(({ finding }) => finding.id));
  const isReopened = ({ why, id }: SetAside) => why === 'dismissed' && reopenedIds.has(id);
  const stillAside = report.set_aside.filter((one) => !isReopened(one));

  // A dismissal covers one finding, so one that has been applied already cannot take a second.
  const appliedIds = new Set(stillAside.filter(({ why }) => why === 'dismissed').map(({ id }) => id));
  const findings = [...report.findings, ...report.set_aside.filter(isReopened).map(asFinding)];
  const matches = matchDismissals(
    dismissals.filter(({ finding }) => !appliedIds.has(finding.id)),
    findings,
  );
  if (matches.size === 0 && stillAside.length === report.set_aside.length) return report;
  const dismissed = [...matches].map(
    ([finding, entry]): SetAside => ({ ...finding, id: entry.finding.id, why: 'dismissed', reason: entry.reason }),
  );
  return conclude({
    ...report,
    findings: findings.filter((finding) => !matches.has(finding)).sort(byRank),
    set_aside: [...stillAside, ...dismissed],
  });
}

export const asFinding = ({ why: _why, reason: _reason, ...finding }: SetAside): Finding => finding;
