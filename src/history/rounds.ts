// The rules for starting and finishing a round of a tracked review. These are pure functions from one ledger to the next.

import type { Ledger, Round } from '../../schemas/ledger.ts';
import type { Report } from '../../schemas/report.ts';
import type { Change } from '../change/change.ts';
import type { Settings } from '../config/settings.ts';
import { collectRulings } from '../findings/read-seat-reply.ts';
import { conclude } from '../report/verdict.ts';
import type { EarlierRounds, ReviewOutcome } from '../review.ts';
import type { SavedReply } from '../reviewers/runner.ts';
import { reconcileFindings } from './reconcile.ts';

type TrackedChange = Pick<Change, 'base' | 'head' | 'digest' | 'files'>;
type ScopeSettings = Pick<Settings, 'panel' | 'exclude' | 'include'>;

/** Earlier commits count as reviewed only under the settings that they were reviewed with. */
const scopeOf = ({ panel, exclude, include }: ScopeSettings) => JSON.stringify([panel, exclude, include]);

/** Continues the ledger's round if the change is the same, or else starts the next. `full` sends the whole change. */
export function startRound(ledger: Ledger, change: TrackedChange, settings: ScopeSettings, full = false) {
  const current = ledger.round?.digest === change.digest ? ledger.round : nextRound(ledger, change);
  const round = full || ledger.reviewed?.scope !== scopeOf(settings) ? { ...current, since: undefined } : current;
  const earlier: EarlierRounds = { openFindings: round.open, reviewedCommit: round.since };
  return { ledger: { ...ledger, round }, round, earlier };
}

function nextRound({ round, reviewed, entries }: Ledger, { base, head, digest }: TrackedChange): Round {
  return {
    number: (round?.number ?? 0) + 1,
    digest,
    // If the base has moved, the trunk was merged in, and the commits since the last round are not all the author's.
    since: head && reviewed?.base === base ? reviewed.head : undefined,
    open: entries.filter(({ status }) => status === 'open').map(({ finding }) => finding),
    answers: {},
  };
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
  { report: fresh, results, locate }: ReviewOutcome,
): { ledger: Ledger; report: Report } {
  const shown = new Set(round.open.map(({ id }) => id));
  const { entries, findings, setAside } = reconcileFindings(ledger.entries, {
    findings: fresh.findings,
    setAside: fresh.set_aside,
    round: round.number,
    rulings: collectRulings(results).filter(({ id }) => shown.has(id)),
    locate,
    files: change.files,
  });
  const report = conclude({ ...fresh, findings, set_aside: setAside });

  // The ledger carries only findings over. If anything else stands against approval, the same commits are sent again.
  const fullyReviewed = conclude({ ...report, findings: [] }).verdict === 'approve';
  const { base, head } = change;
  const reviewed = fullyReviewed ? (head ? { base, head, scope: scopeOf(settings) } : null) : ledger.reviewed;
  return { ledger: { ...ledger, entries, reviewed }, report };
}
