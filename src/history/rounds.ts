// What a review takes from the ledger, and what it leaves there. These are pure functions from one ledger to the next.

import type { Ledger, Round, Subject } from '../../schemas/ledger.ts';
import type { Report } from '../../schemas/report.ts';
import type { Change } from '../change/change.ts';
import { byRank } from '../findings/merge.ts';
import { fullyAnswered, type ReviewResult } from '../findings/read-seat-reply.ts';
import { contentsOf } from '../known/contents.ts';
import { findSubject, knownOn, pruned, updateSubject } from '../known/ledger.ts';
import type { Memory } from '../known/memory.ts';
import { recordReview } from '../known/record.ts';
import { reviewerKey } from '../plan/plan.ts';
import { unique } from '../platform/lists.ts';
import { withDismissals } from '../report/dismissed.ts';
import { wouldApproveWithoutFindings } from '../report/verdict.ts';
import type { ReviewOutcome } from '../review.ts';
import type { SavedReply } from '../reviewers/runner.ts';

/** A review as the ledger sees it. `full` sends the whole change, even if only commits were added since the last round. */
export type LedgerReview = Pick<Memory, 'subject' | 'track' | 'isCurrent'> & {
  change: Pick<Change, 'base' | 'head' | 'digest' | 'paths'>;
  /** A hash of the settings. Earlier commits count as reviewed only under those that they were reviewed with. */
  settings: string;
  full?: boolean;
};

/** A tracked review continues its subject's round if the change is the same, or else starts the next. */
export function startReview(ledger: Ledger, review: LedgerReview): { ledger: Ledger; memory: Memory; round?: Round } {
  const { subject, track, isCurrent, change, full } = review;
  const memory = { known: ledger.known, contents: ledger.contents, subject, track, isCurrent };
  if (!track) return { ledger, memory: { ...memory, earlier: { openFindings: [] } } };

  const { round: last, reviewed } = findSubject(ledger, subject) ?? {};
  const current: Round =
    last?.digest === change.digest
      ? last
      : {
          digest: change.digest,
          // If the base has moved, the trunk was merged in, and the commits since the last round are not all the author's.
          since: change.head && reviewed?.base === change.base ? reviewed.head : undefined,
          caught_up: reviewed?.by,
          open: knownOn(ledger, subject, 'open')
            .map(({ finding }) => finding)
            .sort(byRank),
          answers: {},
        };
  const round = full || reviewed?.scope !== review.settings ? { ...current, since: undefined } : current;
  const read = round.since === undefined ? undefined : { commit: round.since, by: round.caught_up ?? [] };
  const earlier = { openFindings: round.open, reviewed: read };
  return { ledger: updateSubject(ledger, subject, { round }), memory: { ...memory, earlier }, round };
}

/** Another run may have started a later round meanwhile. The reply is then not kept. */
export function addReply(ledger: Ledger, { subject, change }: LedgerReview, key: string, reply: SavedReply) {
  const { round } = findSubject(ledger, subject) ?? {};
  if (round?.digest !== change.digest) return { ledger };
  return {
    ledger: updateSubject(ledger, subject, { round: { ...round, answers: { ...round.answers, [key]: reply } } }),
  };
}

/** The user may have dismissed or reopened a finding while the review ran, which the report that is returned shows. */
export function finishReview(ledger: Ledger, review: LedgerReview, { report: given, results, files }: ReviewOutcome) {
  const { subject, change, track, isCurrent } = review;
  const report = withDismissals(given, ledger.known);
  const before = findSubject(ledger, subject);
  const isWhole = report.gaps.length === 0 && !change.paths;
  // A dismissal on a pull request can be taken back there, so it is not copied.
  const ownDecisions = report.set_aside.filter(({ dismissed_by }) => dismissed_by === undefined);
  const recorded = {
    ...updateSubject(ledger, subject, {
      last: isCurrent ? change.digest : before?.last,
      complete: isWhole ? change.digest : before?.complete,
      reviewed: track && isCurrent ? updateReviewed(before?.reviewed, review, report, results) : before?.reviewed,
    }),
    known: recordReview(ledger.known, { ...report, set_aside: ownDecisions }, review),
    contents: { ...ledger.contents, [change.digest]: contentsOf(files) },
  };
  return { ledger: pruned(recorded), report };
}

function updateReviewed(
  before: Subject['reviewed'],
  review: LedgerReview,
  report: Report,
  results: ReviewResult[],
): Subject['reviewed'] {
  const { base, head } = review.change;
  // The ledger carries only findings over. If anything else stands against approval, the same commits are sent again.
  if (!wouldApproveWithoutFindings(report)) return before;
  if (!head) return undefined;
  const scope = review.settings;
  const readAll = fullyAnswered(results).map(([reviewer]) => reviewerKey(reviewer));
  const sameReview = before?.base === base && before.head === head && before.scope === scope;
  return { base, head, scope, by: unique([...(sameReview ? (before.by ?? []) : []), ...readAll]) };
}
