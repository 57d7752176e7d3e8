// Finds the gaps in a review, which are the reasons why it is not sufficient, and words them for the report.

import type { Omission } from '../../schemas/report.ts';
import { mustBeRead } from '../change/kinds.ts';
import { groupBy } from '../platform/lists.ts';
import { listSome, plural } from '../platform/text.ts';
import { OMISSION_TEXT, omissionOf } from './coverage.ts';
import type { ReportFacts } from './verdict.ts';

export type Gap =
  | { code: 'no_answer' }
  | { code: 'unread_files'; omission: Omission; paths: string[] }
  | { code: 'missing_role'; role: string; reviewer: string; part?: number }
  | { code: 'snapshot_altered'; paths: string[] };

export function findGaps({ coverage, seats, snapshot_altered: altered }: ReportFacts): Gap[] {
  const snapshotGaps: Gap[] = altered.length > 0 ? [{ code: 'snapshot_altered', paths: altered }] : [];
  if (!seats.some(({ status }) => status === 'ok')) return [{ code: 'no_answer' }, ...snapshotGaps];

  const unread = groupBy(
    coverage.filter(({ kind }) => mustBeRead(kind)),
    omissionOf,
  );
  const inParts = seats.some(({ part }) => part > 1);
  return [
    ...[...unread].flatMap(([omission, entries]): Gap[] =>
      omission ? [{ code: 'unread_files', omission, paths: entries.map(({ file }) => file) }] : [],
    ),
    ...seats
      .filter(({ required, status }) => required && status !== 'ok')
      .map(
        ({ role, reviewer, part }): Gap => ({ code: 'missing_role', role, reviewer, part: inParts ? part : undefined }),
      ),
    ...snapshotGaps,
  ];
}

export function describeGap(gap: Gap): string {
  switch (gap.code) {
    case 'no_answer':
      return 'no reviewer answered, so nothing was reviewed';
    case 'unread_files':
      return `${plural(gap.paths.length, 'file')} not reviewed (${OMISSION_TEXT[gap.omission]}): ${listSome(gap.paths)}`;
    case 'missing_role':
      return `the ${gap.role} (${gap.reviewer}) did not answer${gap.part ? ` for part ${gap.part}` : ''}`;
    case 'snapshot_altered':
      return `the snapshot was altered during the review, so a reviewer could write: ${listSome(gap.paths)}`;
  }
}
