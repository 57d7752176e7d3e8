// Makes a review of a pull request start from what was posted on it: before the review, or for a finished report.

import type { KnownFinding } from '../../schemas/ledger.ts';
import type { Report } from '../../schemas/report.ts';
import { byRank, idsOf, unmerge, withIds } from '../findings/merge.ts';
import { KnownAccounts, storedAccounts } from '../known/accounts.ts';
import { asFinding, dismissalsIn, setAsideDismissed } from '../known/dismissals.ts';
import { replaceWithPosted } from '../known/ledger.ts';
import type { Memory } from '../known/memory.ts';
import type { Basis } from '../plan/basis.ts';
import { uniqueBy } from '../platform/lists.ts';
import { conclude } from '../report/verdict.ts';
import { addWarnings } from '../report/warnings.ts';
import type { Records } from './records.ts';

const openIn = (known: KnownFinding[]) => known.filter(({ status }) => status === 'open');

export function memoryWithRecords(
  memory: Memory,
  records: Records,
  change: Basis & { base: string | null; full?: boolean },
): Memory {
  const { own, posted } = replaceWithPosted(memory.known, memory.subject, records.known);
  const open = openIn(posted).map(({ finding }) => finding);
  const { reviewed } = records;
  const stands = reviewed && !change.full && reviewed.settings === change.settings;
  // A finding that another run has posted since has not been ruled on.
  const isSame = stands && reviewed.diff === change.diff && open.every(({ id }) => reviewed.ids.includes(id));
  const since =
    stands && reviewed.base === change.base ? { commit: reviewed.head, by: reviewed.by } : memory.earlier.reviewed;
  return {
    ...memory,
    known: [...posted, ...own],
    contents: { ...records.contents, ...memory.contents },
    earlier: {
      openFindings: uniqueBy([...open.sort(byRank), ...memory.earlier.openFindings], ({ id }) => id),
      ...(isSame ? { haveRead: reviewed.by } : { reviewed: since }),
    },
    records: { warnings: records.warnings },
  };
}

/** A report may be older than a reply, or than another run's post, or may have been made without reading any. */
export function reportWithRecords(given: Report, { known, warnings }: Records): Report {
  const report = withPostedIds(given, known);
  const open = openIn(known);
  const isDismissed = (id: string) => known.some(({ status, finding }) => status === 'dismissed' && finding.id === id);
  // Another run may have confirmed a finding on this very code since this one called it fixed.
  const isConfirmed = (id: string) =>
    open.some(({ finding, confirmed }) => finding.id === id && confirmed.digest === report.change?.digest);
  const isUndone = ({ id, why, dismissed_by }: Report['set_aside'][number]) =>
    dismissed_by === undefined ? why === 'fixed' && isConfirmed(id) : !isDismissed(id);
  const reopened = report.set_aside.filter(isUndone).map(asFinding);
  const setAside = report.set_aside.filter((one) => !isUndone(one));
  const listed = new Set(
    [...report.findings, ...report.set_aside.filter(({ why }) => why !== 'uncited')].flatMap(idsOf),
  );
  const carried = open
    .filter(({ finding }) => !listed.has(finding.id))
    .map(({ finding }) => ({ ...finding, carried: true }));
  const dismissals = dismissalsIn(known);
  const current = setAsideDismissed({ findings: [...report.findings, ...reopened, ...carried], setAside }, dismissals);
  const facts = { ...report, findings: current.findings, set_aside: current.setAside, unread_records: undefined };
  return addWarnings(conclude(facts), warnings);
}

/** A finding that says exactly what a posted one does is that one, whichever id the run that made the report gave it. */
function withPostedIds(report: Report, known: KnownFinding[]): Report {
  const accounts = new KnownAccounts(storedAccounts(openIn(known)));
  const taken = new Set([...report.findings, ...report.set_aside].flatMap(idsOf));
  const findings = report.findings.map((finding) => {
    const same = unmerge(finding)
      .flatMap((account) => accounts.repeatedBy(account))
      .find((one) => !taken.has(one.known.finding.id));
    if (same) taken.add(same.known.finding.id);
    return same ? withIds(finding, [same.known.finding, finding]) : finding;
  });
  return { ...report, findings };
}

/** The findings that are open on the pull request, and that this report would close. */
export const closedBy = ({ set_aside }: Report, { known }: Records) =>
  set_aside.filter(
    ({ why, id }) => (why === 'fixed' || why === 'refuted') && openIn(known).some(({ finding }) => finding.id === id),
  );

/** For an author whose word closes nothing, so that their post does not contradict the check. */
export function withoutClosing(report: Report, records: Records): Report {
  const closed = closedBy(report, records);
  const findings = [...report.findings, ...closed.map((one) => ({ ...asFinding(one), carried: true }))].sort(byRank);
  const facts = { ...report, findings, set_aside: report.set_aside.filter((one) => !closed.includes(one)) };
  return addWarnings(conclude(facts), [{ code: 'author_may_not_close', ids: closed.map(({ id }) => id) }]);
}
