// Adds the accounts that earlier reviews gave of a finding to those of this review.

import type { Finding } from '../../schemas/report.ts';
import { atLeast, bySeverity } from '../../schemas/severity.ts';
import { unmerge, withIds } from '../findings/merge.ts';
import { isReproduced, type LocatedFinding, offendingCode, toFinding } from '../findings/to-finding.ts';
import { codeKey, isSameClaim, isSameSpot } from './accounts.ts';

/** A lower rating, or fewer reviewers, this time does not make the finding less real. */
export function withEarlierAccounts(fresh: Finding, earlier: Finding[]): Finding {
  if (earlier.length === 0) return fresh;
  const accounts = unmerge(fresh);
  // A verdict or a test that did not show the fault was about the code of its own review.
  const kept = earlier
    .flatMap(unmerge)
    .filter((old) => !accounts.some((account) => replaces(account, old)))
    .map(({ report, place }) => ({ report, place }));
  const combined = toFinding([...accounts, ...kept].sort((a, b) => bySeverity(a.report.severity, b.report.severity)));
  const [severity = fresh.severity] = [fresh, ...earlier].map((one) => one.severity).sort(bySeverity);
  // A test that has shown the fault is what `fix` checks its edit by, so a review without one does not lose it.
  const { proof } = [fresh, ...earlier].find(isReproduced) ?? fresh;
  const { dismissal } = fresh;
  return withIds({ ...combined, severity, ...(proof && { proof }), ...(dismissal && { dismissal }) }, [
    fresh,
    ...earlier,
  ]);
}

/** The same reviewer has said the same again, and not more mildly. */
const replaces = (account: LocatedFinding, old: LocatedFinding) =>
  account.report.reviewer === old.report.reviewer &&
  account.report.role === old.report.role &&
  atLeast(account.report.severity, old.report.severity) &&
  (old.report.preexisting === true || !account.report.preexisting) &&
  saysTheSame(account, old);

export const saysTheSame = (account: LocatedFinding, old: LocatedFinding) =>
  isSameClaim(account, old) &&
  (codeKey(account) === codeKey(old) ? isSameSpot(account, old) : isSameLineInEditedCode(account, old));

/** The older account may not have been followed to this code. Its line still reads the same, or starts at the same place of its function. */
function isSameLineInEditedCode(account: LocatedFinding, old: LocatedFinding): boolean {
  const [now, before] = [account.report.anchor, old.report.anchor];
  if (account.place.file !== old.place.file || now?.scope === before?.scope || now?.name !== before?.name) return false;
  const textOf = ({ place }: LocatedFinding) => offendingCode({ ...place, reports: [] });
  return textOf(account) === textOf(old) || (now?.name !== undefined && now.span?.[0] === before?.span?.[0]);
}
