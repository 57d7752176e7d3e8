// The rules for starting and finishing a round of a tracked review. These are pure functions from one ledger to the next.

import type { Ledger, Round } from '../../schemas/ledger.ts';
import type { Finding, Report } from '../../schemas/report.ts';
import type { Change, FileDiff } from '../change/change.ts';
import type { Settings } from '../config/settings.ts';
import { collectRulings, fullyAnswered, type ReviewResult } from '../findings/read-seat-reply.ts';
import { type EarlierRounds, reviewerKey } from '../plan/plan.ts';
import { unique } from '../platform/lists.ts';
import { conclude } from '../report/verdict.ts';
import { addWarnings } from '../report/warnings.ts';
import type { ReviewOutcome } from '../review.ts';
import type { SavedReply } from '../reviewers/runner.ts';
import { openIn, reconcileFindings } from './reconcile.ts';

export type TrackedChange = Pick<Change, 'base' | 'head' | 'digest' | 'files' | 'paths'> & {
  /** False for another commit than the branch's newest. What that commit lacks is not thereby fixed or gone. */
  isCurrent: boolean;
};

type ScopeSettings = Pick<Settings, 'panel' | 'exclude' | 'include'>;

/** Earlier commits count as reviewed only under the settings that they were reviewed with. */
const scopeOf = ({ panel, exclude, include }: ScopeSettings, { paths = [] }: TrackedChange) =>
  JSON.stringify([panel, exclude, include, ...paths]);

/** Continues the ledger's round if the change is the same, or else starts the next. `full` sends the whole change. */
export function startRound(ledger: Ledger, change: TrackedChange, settings: ScopeSettings, full = false) {
  const current = ledger.round?.digest === change.digest ? ledger.round : nextRound(ledger, change);
  const round =
    full || ledger.reviewed?.scope !== scopeOf(settings, change) ? { ...current, since: undefined } : current;
  const reviewed = round.since === undefined ? undefined : { commit: round.since, by: round.caught_up ?? [] };
  const earlier: EarlierRounds = { openFindings: round.open, reviewed };
  return { ledger: { ...ledger, round }, round, earlier };
}

function nextRound({ round, reviewed, entries }: Ledger, { base, head, digest }: TrackedChange): Round {
  return {
    number: (round?.number ?? 0) + 1,
    digest,
    // If the base has moved, the trunk was merged in, and the commits since the last round are not all the author's.
    since: head && reviewed?.base === base ? reviewed.head : undefined,
    caught_up: reviewed?.by,
    open: entries.filter(({ status }) => status === 'open').map(({ finding }) => finding),
    answers: {},
  };
}

/**
 * Gives a new ledger the findings of reviews that it has not seen, as if a round before its first had raised them. `files`
 * is the change that those reviews saw, if that is known.
 */
export function withEarlierFindings(ledger: Ledger, findings: Finding[], files: FileDiff[] | undefined): Ledger {
  if (ledger.round) return ledger;
  const entries = findings.map((finding) => ({ finding, ...openIn(0, finding), rounds: [0] }));
  return { ...ledger, entries, contents: files && { 0: contentIdsOf(files) } };
}

/** Another run may have started a later round meanwhile. The reply is then not kept. */
export function addReply(ledger: Ledger, { digest }: Round, key: string, reply: SavedReply): { ledger: Ledger } {
  const { round } = ledger;
  if (round?.digest !== digest) return { ledger };
  return { ledger: { ...ledger, round: { ...round, answers: { ...round.answers, [key]: reply } } } };
}

/** Records a review's outcome, and returns its report with the findings that are still open from earlier rounds. */
export function finishRound(
  ledger: Ledger,
  round: Round,
  change: TrackedChange,
  settings: ScopeSettings,
  { report: fresh, results, locator }: ReviewOutcome,
): { ledger: Ledger; report: Report } {
  const shown = new Set(round.open.map(({ id }) => id));
  const contents: Ledger['contents'] = { ...ledger.contents, [round.number]: contentIdsOf(change.files) };
  const { entries, findings, setAside, warnings } = reconcileFindings(ledger.entries, {
    findings: fresh.findings,
    setAside: fresh.set_aside,
    round: round.number,
    rulings: collectRulings(results).filter(({ id }) => shown.has(id)),
    isCurrent: change.isCurrent,
    locator,
    files: change.files,
    contents,
    vendorOf: (name) => fresh.reviewers.find((row) => row.name === name)?.vendor ?? name,
  });
  const report = addWarnings(conclude({ ...fresh, findings, set_aside: setAside }), warnings);

  const needed = new Set([
    round.number,
    ...entries.flatMap((entry) => (entry.status === 'open' ? entry.confirmed_in : [])),
  ]);
  const keptContents = Object.fromEntries(Object.entries(contents).filter(([number]) => needed.has(Number(number))));
  const reviewed = updateReviewed(ledger.reviewed, change, scopeOf(settings, change), report, results);
  return { ledger: { ...ledger, entries, reviewed, contents: keptContents }, report };
}

const contentIdsOf = (files: FileDiff[]) => files.map(({ path, contentId }): [string, string] => [path, contentId]);

function updateReviewed(
  before: Ledger['reviewed'],
  { base, head, isCurrent }: TrackedChange,
  scope: string,
  report: Report,
  results: ReviewResult[],
): Ledger['reviewed'] {
  // The ledger carries only findings over. If anything else stands against approval, the same commits are sent again.
  if (!isCurrent || conclude({ ...report, findings: [] }).verdict !== 'approve') return before;
  if (!head) return null;
  const readAll = fullyAnswered(results).map(([reviewer]) => reviewerKey(reviewer));
  const sameReview = before?.base === base && before.head === head && before.scope === scope;
  return { base, head, scope, by: unique([...(sameReview ? (before.by ?? []) : []), ...readAll]) };
}
