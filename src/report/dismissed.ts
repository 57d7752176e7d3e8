// Brings a finished report up to date with what the user has dismissed and reopened since it was made.

import type { KnownFinding } from '../../schemas/ledger.ts';
import type { Report, SetAside } from '../../schemas/report.ts';
import { idsOf, unmerge } from '../findings/merge.ts';
import { asFinding, dismissalOf, dismissalsIn, isPrivateDismissal, setAsideDismissed } from '../known/dismissals.ts';
import { conclude } from './verdict.ts';

/** The report's anchors say what its code was, so a dismissal that had lapsed there does not apply. */
export function withDismissals(report: Report, known: KnownFinding[]): Report {
  const idsWith = (wanted: (status: string) => boolean) =>
    new Set(known.flatMap(({ status, finding }) => (wanted(status) ? idsOf(finding) : [])));
  const [dismissedIds, otherIds] = [
    idsWith((status) => status === 'dismissed'),
    idsWith((status) => status !== 'dismissed'),
  ];
  // A report from another machine keeps the dismissals that this ledger knows nothing of, and so does a pull request.
  const isReopened = (one: SetAside) => isPrivateDismissal(one) && otherIds.has(one.id) && !dismissedIds.has(one.id);
  const reopened = report.set_aside.filter(isReopened).map(asFinding);
  const dismissals = dismissalsIn(known);
  const isAffected = report.findings.flatMap(unmerge).some((account) => dismissalOf(account, dismissals));
  if (reopened.length === 0 && !isAffected) return report;

  const { findings, setAside } = setAsideDismissed(
    { findings: [...report.findings, ...reopened], setAside: report.set_aside.filter((one) => !isReopened(one)) },
    dismissals,
  );
  return conclude({ ...report, findings, set_aside: setAside });
}
