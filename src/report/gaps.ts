// Finds the gaps in a review, which are the reasons why it is not sufficient, and words them for the report.

import type { Omission, Report, SeatRow } from '../../schemas/report.ts';
import { groupBy, unique } from '../platform/lists.ts';
import { listSome, plural } from '../platform/text.ts';
import { needsReader, OMISSION_TEXT, omissionOf } from './coverage.ts';

/** A report without the keys that follow from the rest of it. */
export type ReportFacts = Omit<Report, 'version' | 'verdict' | 'complete' | 'gaps' | 'truncated' | 'note'>;

export type Gap =
  | { code: 'no_answer' }
  | { code: 'interrupted' }
  | { code: 'unread_records'; reason: string }
  | { code: 'unread_files'; omission: Omission; paths: string[] }
  | { code: 'unread_replies'; reviewers: string[] }
  | { code: 'unknown_severity'; ids: string[] }
  | { code: 'missing_role'; role: string; reviewer: string; part?: number }
  | { code: 'missing_reports'; reviewers: string[] }
  | { code: 'findings_left_out'; count: number }
  | { code: 'snapshot_altered'; paths: string[] };

export function findGaps(facts: ReportFacts): Gap[] {
  const { seats, second_looks = [], reviewers, findings, set_aside, snapshot_altered: altered, left_out = 0 } = facts;
  const unreadRecords: Gap[] = facts.unread_records ? [{ code: 'unread_records', reason: facts.unread_records }] : [];
  if (hasNothingToReview(facts)) return unreadRecords;
  const answered = seats.some(({ status }) => status === 'ok');
  const unread = unique(
    [...seats.filter(hasUnreadReply), ...second_looks.filter(({ unread_reply }) => unread_reply)].map(
      ({ reviewer }) => reviewer,
    ),
  );
  const unrated = [...findings, ...set_aside.filter(({ why }) => why === 'uncited')].filter(({ reports }) =>
    reports.some(({ severity_unknown }) => severity_unknown),
  );
  const missing = reviewers.filter(({ cause }) => cause === 'no_report').map(({ name }) => name);
  const gaps: (Gap | false)[] = [
    !answered && { code: 'no_answer' },
    ...(answered ? [...unreadFiles(facts), ...missingRoles(seats)] : []),
    answered && seats.some(({ cause }) => cause === 'interrupted') && { code: 'interrupted' },
    ...unreadRecords,
    answered && unread.length > 0 && { code: 'unread_replies', reviewers: unread },
    unrated.length > 0 && { code: 'unknown_severity', ids: unrated.map(({ id }) => id) },
    missing.length > 0 && { code: 'missing_reports', reviewers: missing },
    left_out > 0 && { code: 'findings_left_out', count: left_out },
    altered.length > 0 && { code: 'snapshot_altered', paths: altered },
  ];
  return gaps.filter((gap) => gap !== false);
}

/** Reports of earlier releases have no `unread_reply`, so the cause counts too. */
export const hasUnreadReply = ({ unread_reply, cause }: SeatRow) => unread_reply === true || cause === 'bad_reply';

/** The diff is empty, or the user excluded every file in it. */
export const hasNothingToReview = ({ change, files, coverage }: ReportFacts) =>
  change !== null && files.length === coverage.filter((entry) => omissionOf(entry) === 'excluded').length;

/** Only the user's own choice and harmless media need no reader. Any other reason, known or not, is a gap. */
function unreadFiles({ files, coverage }: ReportFacts): Gap[] {
  const omissions = new Map(coverage.map((entry) => [entry.file, omissionOf(entry)]));
  const byOmission = groupBy(files, (file) => (omissions.has(file) ? omissions.get(file) : 'unanswered'));
  return [...byOmission].flatMap(([omission, paths]): Gap[] =>
    omission && needsReader(omission) ? [{ code: 'unread_files', omission, paths }] : [],
  );
}

function missingRoles(seats: SeatRow[]): Gap[] {
  const inParts = seats.some(({ part }) => part > 1);
  return seats
    .filter(({ required, status }) => required && status !== 'ok')
    .map(({ role, reviewer, part }) => ({ code: 'missing_role', role, reviewer, part: inParts ? part : undefined }));
}

export function describeGap(gap: Gap): string {
  switch (gap.code) {
    case 'no_answer':
      return 'no reviewer answered, so nothing was reviewed';
    case 'interrupted':
      return 'the review was interrupted before every reviewer had answered';
    case 'unread_records':
      return `the findings that are open on the pull request could not be read: ${gap.reason}`;
    case 'unread_files':
      return `${plural(gap.paths.length, 'file')} not reviewed (${OMISSION_TEXT[gap.omission]}): ${listSome(gap.paths)}`;
    case 'unread_replies':
      return `a reply from ${listSome(gap.reviewers)} was not understood in full, and may hold a finding that is not listed`;
    case 'unknown_severity':
      return `the severity of ${plural(gap.ids.length, 'finding')} could not be read: ${listSome(gap.ids)}`;
    case 'missing_role':
      return `the ${gap.role} (${gap.reviewer}) did not answer${gap.part ? ` for part ${gap.part}` : ''}`;
    case 'missing_reports':
      return `no report arrived from ${listSome(gap.reviewers)}`;
    case 'findings_left_out':
      return `this report lacks ${plural(gap.count, 'finding')}, because it was written with --only or --min-severity`;
    case 'snapshot_altered':
      return `the snapshot was altered during the review, so a reviewer could write: ${listSome(gap.paths)}`;
  }
}
