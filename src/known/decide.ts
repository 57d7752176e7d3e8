// What a person does with known findings: finds one by its id, dismisses it, or reopens it.

import type { KnownFinding, Ledger } from '../../schemas/ledger.ts';
import type { Finding } from '../../schemas/report.ts';
import { findByAnyId, idsOf, unmerge } from '../findings/merge.ts';
import { UsageError } from '../platform/errors.ts';
import { clip } from '../platform/text.ts';
import { KnownAccounts, storedAccounts } from './accounts.ts';
import { dismissalsIn, isCoveredBy } from './dismissals.ts';
import { confirmedAt } from './record.ts';

/** One id can be dismissed on earlier code and open on the current. The open one then comes first. */
export const STATUS_ORDER = ['open', 'dismissed', 'fixed', 'refuted', 'lapsed', 'uncited'] as const;

type WithStatus = { status: (typeof STATUS_ORDER)[number] };

export const byStatus = (a: WithStatus, b: WithStatus) =>
  STATUS_ORDER.indexOf(a.status) - STATUS_ORDER.indexOf(b.status);

/** Finds an id, an alias or the start of one: on `subject` first, and then where a review listed it last. */
export function findKnown({ known, subjects }: Ledger, subject: string, given: string): KnownFinding | undefined {
  const names = subjects.map(({ name }) => name);
  const recency = (one: KnownFinding) => names.indexOf(one.subject);
  const within = (some: KnownFinding[]) =>
    findByAnyId(
      some.map((one) => ({ ...one.finding, one })),
      given,
    )?.one;
  const ordered = known.toSorted((a, b) => recency(b) - recency(a) || byStatus(a, b));
  return within(ordered.filter((one) => one.subject === subject)) ?? within(ordered);
}

export class UnknownFinding extends UsageError {
  constructor(given: string) {
    super(
      `no saved or tracked finding has the id "${clip(given, 40)}"; see \`adversarial-review findings list\`, and review without --no-save`,
    );
  }
}

/**
 * Dismisses a finding, and with it each open one that says nothing more about the same code, on whichever branch.
 * `alsoOn` names the subjects on which the same id is dismissed even though its code has been edited.
 */
export function dismiss(
  known: KnownFinding[],
  chosen: KnownFinding,
  reason: string,
  alsoOn: string[] = [],
): KnownFinding[] {
  const dismissed = ({ fix: _fix, finding: { dismissal: _note, ...finding }, ...one }: KnownFinding): KnownFinding => ({
    ...one,
    finding,
    status: 'dismissed',
    reason,
  });
  const accounts = dismissalsIn([dismissed(chosen)]);
  const isCovered = ({ subject, finding }: KnownFinding) =>
    (alsoOn.includes(subject) && idsOf(finding).includes(chosen.finding.id)) || isCoveredBy(finding, accounts);
  return known.map((one) => (one === chosen || (one.status === 'open' && isCovered(one)) ? dismissed(one) : one));
}

/** Reopens a finding, and ends every dismissal that has its id or would set one of its accounts aside again. */
export function reopen({ known, subjects }: Pick<Ledger, 'known' | 'subjects'>, chosen: KnownFinding): KnownFinding[] {
  const accounts = new KnownAccounts(storedAccounts([chosen]));
  const ids = idsOf(chosen.finding);
  const isEnded = (one: KnownFinding) =>
    one.status === 'dismissed' &&
    (ids.includes(one.finding.id) || unmerge(one.finding).some((account) => accounts.repeatedBy(account).length > 0));
  const keyOf = ({ subject, finding }: KnownFinding) => `${finding.id} ${subject}`;
  const open = new Set(known.filter((one) => one === chosen || one.status === 'open').map(keyOf));
  return known.flatMap((one) => {
    if (one !== chosen && !isEnded(one)) return one;
    if (one !== chosen && open.has(keyOf(one))) return [];
    open.add(keyOf(one));
    return reopened(one, { subjects });
  });
}

/** Reopens some of a subject's closed findings, each in the form given. */
export const reopenAs = (ledger: Ledger, subject: string, findings: Finding[]): Ledger => ({
  ...ledger,
  known: ledger.known.map((one) => {
    const finding =
      one.subject === subject && one.status !== 'dismissed' && findings.find(({ id }) => id === one.finding.id);
    return finding ? reopened({ ...one, finding }, ledger) : one;
  }),
});

/** Reopening confirms a finding, so the ruling that closed it cannot close it again without another edit. */
function reopened({ fix: _fix, ...one }: KnownFinding, { subjects }: Pick<Ledger, 'subjects'>): KnownFinding {
  const digest = subjects.find(({ name }) => name === one.subject)?.last ?? one.confirmed.digest;
  return { ...one, status: 'open', reason: '', confirmed: confirmedAt(digest, one.finding) };
}
