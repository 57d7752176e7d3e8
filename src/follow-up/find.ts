// Lists the findings of a branch or pull request, and gathers all that is stored about those that the user names.

import { join } from 'node:path';
import type { KnownFinding } from '../../schemas/ledger.ts';
import type { Finding, Report } from '../../schemas/report.ts';
import type { SavedQuestion } from '../../schemas/saved-review.ts';
import { Code } from '../findings/anchor.ts';
import { findByAnyId, idsOf } from '../findings/merge.ts';
import { ledgerOf } from '../history/open-history.ts';
import { type OpenedSubject, withPosted } from '../history/open-subject.ts';
import { readSavedQuestions, type SavedReview, savedReports } from '../history/saved-reviews.ts';
import { otherCodeSubject } from '../history/subject.ts';
import { findKnown, UnknownFinding } from '../known/decide.ts';
import { asFinding } from '../known/dismissals.ts';
import { type ListedStatus, listKnown } from '../known/ledger.ts';
import type { Env } from '../platform/env.ts';
import { uniqueBy } from '../platform/lists.ts';
import { readPlainFile } from '../workspace/snapshot.ts';

/** A finding as one saved review has it. */
export type Listing = Pick<Report, 'change'> & {
  review: SavedReview;
  finding: Finding;
  status: KnownFinding['status'];
};

/** `listings` are newest first. There are none if the finding is only in the ledger or on a pull request. */
export type StoredFinding = { finding: Finding; status: ListedStatus; reason: string; listings: Listing[] };

async function readSubject({ file, history, pullRequest }: OpenedSubject) {
  const { known: posted = [] } = (await pullRequest?.readRecords().catch(history.onDamage)) ?? {};
  const repository = pullRequest ? undefined : history.repository;
  return {
    ledger: withPosted(await file.read(), file.subject, posted),
    code: repository && new Code((path) => readPlainFile(join(repository.root, path))),
  };
}

/** If the branch's last review was of a patch or another commit, its findings are listed too. */
export async function listFindings(opened: OpenedSubject) {
  const { subject } = opened.file;
  const { ledger, code } = await readSubject(opened);
  const latest = ledger.subjects.findLast(({ name }) => name === subject || name === otherCodeSubject(subject));
  const ofOtherCode = ledger.known.filter(
    (one) =>
      one.subject === otherCodeSubject(subject) && one.subject === latest?.name && one.confirmed.digest === latest.last,
  );
  const known = [...ledger.known.filter((one) => one.subject === subject), ...ofOtherCode];
  return listKnown(known, ledger, code).map(({ finding, status, reason, rounds }) => ({
    ...finding,
    status,
    reason,
    rounds: rounds.length,
  }));
}

/** Throws unless every id is known. Other repositories' reviews are read only for an id that this one does not have. */
export async function findFindings(given: string[], opened: OpenedSubject, env: Env): Promise<StoredFinding[]> {
  const { history, file } = opened;
  const { ledger, code } = await readSubject(opened);
  const wanted: Wanted[] = given
    .flatMap((id) => id.split(','))
    .map((id) => ({ id, known: findKnown(ledger, file.subject, id), listings: [] }));
  await addListings(wanted, history.here, opened);
  const elsewhere = wanted.filter(({ known, listings }) => listings.length === 0 && (!known || opened.pullRequest));
  const otherReviews = history.all.filter((review) => !history.here.includes(review));
  if (elsewhere.length > 0) await addListings(elsewhere, otherReviews, opened);

  const found = wanted.map(async ({ id, known: own, listings: all }): Promise<StoredFinding> => {
    // The same fault on another branch has the same id.
    const onSubject = all.filter(({ review }) => review.subject === own?.subject);
    const listings = onSubject.length > 0 ? onSubject : all;
    const [latest] = listings;
    const finding = latest?.finding ?? own?.finding;
    if (!finding) throw new UnknownFinding(id);
    const theirs = own || !latest ? undefined : await (await ledgerOf(latest, latest.review, history, env)).read();
    const known = own ?? (theirs && findKnown(theirs, latest?.review.subject ?? '', finding.id));
    const [listed] = known ? listKnown([known], ledger, known.subject === file.subject ? code : undefined) : [];
    return { finding, status: listed?.status ?? latest?.status ?? 'open', reason: listed?.reason ?? '', listings };
  });
  return uniqueBy(await Promise.all(found), ({ finding }) => finding.id);
}

type Wanted = { id: string; known: KnownFinding | undefined; listings: Listing[] };

async function addListings(wanted: Wanted[], reviews: SavedReview[], { history }: OpenedSubject): Promise<void> {
  for await (const { review, report } of savedReports(reviews, history.onDamage)) {
    const listed = [
      ...report.findings.map((finding) => ({ ...finding, status: 'open' as const })),
      ...report.set_aside.map((one) => ({ ...asFinding(one), status: one.why })),
    ];
    for (const { id, known, listings } of wanted) {
      const ids = idsOf(known?.finding ?? listings[0]?.finding ?? { id: '' });
      const found = ids[0]
        ? listed.find((one) => idsOf(one).some((other) => ids.includes(other)))
        : findByAnyId(listed, id);
      if (!found) continue;
      const { status, ...finding } = found;
      listings.push({ review, change: report.change, finding, status });
    }
  }
}

/** A finding that is only carried into a later round has no suggestion there, so the last one that it had counts. */
export const withSuggestion = ({ finding, listings }: StoredFinding): Finding =>
  (finding.carried && listings.find((one) => one.finding.suggestion)?.finding) || finding;

/** Oldest first. */
export async function questionsAbout({ listings }: StoredFinding): Promise<SavedQuestion[]> {
  const asked = listings.map(async ({ review, finding }) =>
    (await readSavedQuestions(review)).filter(({ id }) => idsOf(finding).includes(id)),
  );
  return (await Promise.all(asked)).reverse().flat();
}

/** For JSON: the finding as `findings list` gives it, and the saved reviews that have it. */
export const describeFinding = (stored: StoredFinding) => ({
  ...stored.finding,
  suggestion: withSuggestion(stored).suggestion,
  status: stored.status,
  reason: stored.reason,
  history: stored.listings.map(({ review, status }) => ({ run_id: review.id, started: review.started, status })),
});
