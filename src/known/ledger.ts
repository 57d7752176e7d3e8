// Pure functions on a ledger as a whole: its subjects, what it lists for one, and what it may forget.

import type { KnownFinding, Ledger, Subject } from '../../schemas/ledger.ts';
import type { Code } from '../findings/anchor.ts';
import { byRank, idsOf, unmerge } from '../findings/merge.ts';
import { uniqueBy } from '../platform/lists.ts';
import { MASK } from '../platform/secrets.ts';
import { byStatus, type STATUS_ORDER } from './decide.ts';
import { fixedElsewhere } from './fixes.ts';
import { followAccount } from './follow.ts';

export const EMPTY_LEDGER: Ledger = { version: 2, paths: [], commits: [], subjects: [], known: [], contents: {} };

export const findSubject = ({ subjects }: Pick<Ledger, 'subjects'>, name: string) =>
  subjects.find((one) => one.name === name);

/** Changes what is stored about a subject, which then counts as the latest. */
export const updateSubject = (ledger: Ledger, name: string, changes: Partial<Subject>): Ledger => ({
  ...ledger,
  subjects: [...ledger.subjects.filter((one) => one.name !== name), { name, ...findSubject(ledger, name), ...changes }],
});

export const renameSubject = (ledger: Ledger, from: string, to: string): Ledger => ({
  ...ledger,
  subjects: ledger.subjects.map((one) => (one.name === from ? { ...one, name: to } : one)),
  known: ledger.known.map((one) => (one.subject === from ? { ...one, subject: to } : one)),
});

/** Adds the subjects of another ledger that this one lacks. */
export function withSubjectsOf(ledger: Ledger, other: Ledger): Ledger {
  const subjects = other.subjects.filter(({ name }) => !findSubject(ledger, name));
  const known = other.known.filter(({ subject }) => findSubject({ subjects }, subject));
  return {
    ...ledger,
    subjects: [...subjects, ...ledger.subjects],
    known: [...known, ...ledger.known],
    contents: { ...other.contents, ...ledger.contents },
  };
}

export const knownOn = (
  { known }: Pick<Ledger, 'known'>,
  subject: string,
  status: KnownFinding['status'],
): KnownFinding[] => known.filter((one) => one.subject === subject && one.status === status);

export type ListedStatus = (typeof STATUS_ORDER)[number];

type Listed = Pick<KnownFinding, 'finding' | 'reason' | 'rounds'> & { status: ListedStatus };

/** Each finding once, with what has become of it. In `code`, a dismissal may have lapsed, or another branch's fix be present. */
export function listKnown(some: KnownFinding[], ledger: Ledger, code: Code | undefined): Listed[] {
  const withFixes = { ...ledger, known: ledger.known.filter(({ fix }) => fix) };
  const listed = some.map((one): Listed => {
    const fixed = code && one.status === 'open' && fixedElsewhere(one, withFixes, code);
    if (fixed) return { ...one, status: 'fixed', reason: fixed.reason };
    return code && one.status === 'dismissed' && hasLapsed(one, code) ? { ...one, status: 'lapsed' } : one;
  });
  // Of two records with one id and status, the later has the newer place.
  const latest = uniqueBy(listed.reverse().sort(byStatus), ({ finding }) => finding.id);
  return latest.sort((a, b) => byStatus(a, b) || byRank(a.finding, b.finding));
}

/** Only a review can follow code to another file, or compare the change as a whole or a masked secret. */
const hasLapsed = ({ finding }: KnownFinding, code: Code) =>
  unmerge(finding).every(
    (account) =>
      account.report.anchor?.kind !== 'change' &&
      code.file(account.place.file) &&
      !account.place.excerpt?.lines.join().includes(MASK) &&
      followAccount(account, code).state !== 'same',
  );

const UNTRACKED_SUBJECTS_KEPT = 100;

/** Forgets the oldest subjects that were never tracked, apart from their dismissals, and the contents that nothing needs. */
export function pruned(ledger: Ledger): Ledger {
  const untracked = ledger.subjects.filter(({ round }) => !round);
  const forgotten = new Set(untracked.slice(0, -UNTRACKED_SUBJECTS_KEPT).map(({ name }) => name));
  const known = ledger.known.filter(({ subject, status }) => status === 'dismissed' || !forgotten.has(subject));
  const subjects = ledger.subjects.filter(({ name }) => !forgotten.has(name));
  // A finding that a person reopens is confirmed at its subject's last change.
  const withFindings = new Set(known.map(({ subject }) => subject));
  const needed = new Set([
    ...subjects.flatMap(({ name, last }) => (withFindings.has(name) ? last : [])),
    ...known.flatMap(({ status, confirmed }) => (status === 'open' ? confirmed.digest : [])),
  ]);
  const contents = Object.fromEntries(Object.entries(ledger.contents).filter(([digest]) => needed.has(digest)));
  return { ...ledger, subjects, known, contents };
}

/**
 * A posted record takes the place of the ledger's own, unless the user has dismissed that finding for themselves. A
 * proof's test is too long to be posted with its record, so the ledger's is kept.
 */
export function replaceWithPosted(known: KnownFinding[], subject: string, records: KnownFinding[]) {
  const ids = new Set(records.flatMap(({ finding }) => idsOf(finding)));
  const isReplaced = (one: KnownFinding) =>
    one.subject === subject && one.status !== 'dismissed' && ids.has(one.finding.id);
  const proofs = new Map(known.filter(isReplaced).map(({ finding }) => [finding.id, finding.proof]));
  const posted = records.map((one) => {
    const proof = proofs.get(one.finding.id);
    return proof?.test && proof.result === one.finding.proof?.result
      ? { ...one, finding: { ...one.finding, proof } }
      : one;
  });
  return { own: known.filter((one) => !isReplaced(one)), posted };
}
