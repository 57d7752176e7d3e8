// The last step of a review: puts what the seats said and what the checks found into one report. It is a pure function,
// and adds no finding of its own.

import type { Finding, Report } from '../../schemas/report.ts';
import { atLeast } from '../../schemas/severity.ts';
import type { Warning } from '../../schemas/warning.ts';
import type { Change } from '../change/change.ts';
import type { CheckedFindings } from '../checks/check.ts';
import { isBlocking } from '../findings/blocking.ts';
import { seatKey } from '../findings/merge.ts';
import { fullyAnswered, type ReviewResult } from '../findings/read-seat-reply.ts';
import { contentsOf } from '../known/contents.ts';
import type { Memory } from '../known/memory.ts';
import type { Basis } from '../plan/basis.ts';
import { type Plan, reviewerKey } from '../plan/plan.ts';
import { SECOND_LOOK } from '../plan/roles.ts';
import type { Triage } from '../plan/triage.ts';
import { sum, unique } from '../platform/lists.ts';
import { OK } from '../reviewers/failure.ts';
import type { Spending } from '../reviewers/runner.ts';
import type { Authors } from '../reviewers/select.ts';
import { coverageOf, truncationWarnings } from './coverage.ts';
import { remarksIn, reviewerRow, seatRow, secondLookRow } from './rows.ts';
import { conclude } from './verdict.ts';
import { describeWarnings } from './warnings.ts';

/** What was reviewed, and who wrote it. */
type ReviewSubject = {
  change: Pick<Change, 'target' | 'base' | 'head' | 'digest' | 'pullRequest' | 'paths'> &
    Partial<Pick<Change, 'files' | 'compared' | 'givenBase'>>;
  triage: Triage;
  authors: Authors;
  basis?: Basis;
  records?: Memory['records'];
};

/** What was observed while the seats ran, apart from their replies. */
type Observations = {
  /** Each reviewer's version, by name. */
  versions: Map<string, string | null>;
  spending: Map<string, Spending>;
  /** The files of the snapshot that changed, which no reviewer should be able to cause. */
  alteredFiles: string[];
  warnings: Warning[];
};

export function buildReport(
  { change, triage, authors, basis, records }: ReviewSubject,
  plan: Plan,
  seatResults: ReviewResult[],
  checked: CheckedFindings,
  { versions, spending, alteredFiles, warnings }: Observations,
): Report {
  // A second look only adds findings, so it plays no part in what was covered or in how a reviewer's work ended.
  const secondLooks = seatResults.filter(({ seat }) => seat.role === SECOND_LOOK);
  const results = seatResults
    .filter((result) => !secondLooks.includes(result))
    .map((result) => acceptIfItBlocks(result, checked.findings));
  const saidInRole = (role: string, key: string) =>
    results
      .filter(({ seat }) => plan.panel === 'team' && seat.role.name === role)
      .flatMap((result) => remarksIn(result, key));
  const textsInRole = (role: string, key: string) => unique(saidInRole(role, key).map(({ text }) => text));
  const answered = results.filter(({ status }) => status === 'ok').map(({ seat }) => seat);

  const coverage = coverageOf(plan, answered);
  const [{ files, since }] = plan.diffs;

  return conclude({
    target: change.target,
    self: authors.caller,
    files: files.map(({ path }) => path),
    warnings: describeWarnings([
      ...warnings,
      ...(records?.warnings ?? []),
      ...plan.warnings,
      ...results.flatMap((result) => result.warnings),
      ...checked.warnings,
      ...results.flatMap((result) => warningsAbout(result, authors)),
      ...secondLooks.flatMap(warningsAboutSecondLook),
      ...truncationWarnings(coverage),
    ]),
    reviewers: plan.reviewers.map((reviewer) =>
      reviewerRow(reviewer, versions.get(reviewer.name) ?? null, results, secondLooks, spending.get(reviewer.name)),
    ),
    findings: checked.findings,
    set_aside: checked.setAside,
    change: {
      base: change.base,
      head: change.head,
      compared: change.compared,
      given_base: change.givenBase,
      digest: change.digest,
      added: sum(files.map(({ added }) => added)),
      removed: sum(files.map(({ removed }) => removed)),
      ...(since && { since }),
      ...(change.paths && { paths: change.paths }),
      ...(change.pullRequest && { pull_request: change.pullRequest }),
    },
    panel: plan.panel,
    tier: triage.tier,
    tier_reasons: triage.reasons,
    classification: textsInRole('reasoner', 'classification').join('; ') || null,
    review_focus: textsInRole('reasoner', 'focus'),
    framing_notes: saidInRole('skeptic', 'framing_notes'),
    guidelines: plan.guidelines,
    focus: plan.focus,
    seats: results.map(seatRow),
    ...(secondLooks.length > 0 && { second_looks: secondLooks.map(secondLookRow) }),
    coverage,
    snapshot_altered: alteredFiles.slice(0, 100),
    ...(basis &&
      change.head && {
        basis: {
          ...basis,
          read_by: fullyAnswered([...results, ...secondLooks]).map(([reviewer]) => reviewerKey(reviewer)),
          ...(records && !records.error && { read_records: true }),
          ...(change.pullRequest && checked.findings.length > 0 && contentsIfSmall(change.files ?? [])),
        },
      }),
    ...(records?.error && { unread_records: records.error }),
  });
}

// These go in a comment on the pull request, which has a limit.
const MAX_CONTENTS_LENGTH = 30_000;

function contentsIfSmall(files: Change['files']) {
  const contents = contentsOf(files);
  return JSON.stringify(contents).length <= MAX_CONTENTS_LENGTH && { contents };
}

/** A reply that was only partly understood is an answer if that part already blocks the change. It is still a gap. */
function acceptIfItBlocks(result: ReviewResult, findings: Finding[]): ReviewResult {
  if (result.cause !== 'bad_reply') return result;
  const key = seatKey(seatRow(result));
  const blocks = findings.some(
    (finding) =>
      isBlocking(finding, 'high') &&
      finding.reports.some((report) => seatKey(report) === key && atLeast(report.severity, 'high')),
  );
  if (!blocks) return result;
  const error = result.replies.at(-1)?.error ?? 'it ended early';
  const replies = result.replies.map((reply) => ({ ...reply, error: reply.error ?? error }));
  return { ...result, ...OK, replies, reason: `its reply was only partly understood: ${error}` };
}

function warningsAbout(result: ReviewResult, authors: Authors): Warning[] {
  const { seat, status, vendor, replies } = result;
  const reviewer = seat.reviewer.name;
  const reason = status === 'ok' && replies.length > 0 && seatRow(result).reason;
  const warnings: Warning[] = reason ? [{ code: 'reply_partly_read', reviewer, reason }] : [];
  return authors.vendors.includes(vendor) ? [...warnings, { code: 'author_vendor', reviewer, vendor }] : warnings;
}

function warningsAboutSecondLook(result: ReviewResult): Warning[] {
  const { reviewer, status, reason, unread_reply } = seatRow(result);
  return status !== 'ok' || unread_reply
    ? [{ code: 'second_look_failed', reviewer, reason: reason || 'its reply was only partly understood' }]
    : [];
}
