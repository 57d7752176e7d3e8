// Asks one reviewer which findings are the same fault, which word matching cannot always see. The reply holds only ids, so
// it cannot add, drop, reword or downgrade a finding.

import type { Finding } from '../../schemas/report.ts';
import { findingLine } from '../plan/briefs/finding-line.ts';
import { groupingBrief } from '../plan/briefs/group.ts';
import { sizeInBrief } from '../plan/diff-text.ts';
import { MINUTE } from '../platform/deadline.ts';
import { at } from '../platform/json.ts';
import { unique } from '../platform/lists.ts';
import { entriesOf, objectsWith, textOf } from '../reviewers/reply-fields.ts';
import type { Reading } from '../reviewers/runner.ts';
import type { CheckedFindings, CheckInput } from './check.ts';
import { fastestReviewer } from './seating.ts';

const MAX_MS = MINUTE;

/** `compared` has the findings that `by` was shown and answered about. */
export type Grouping = Pick<CheckedFindings, 'checkResults' | 'warnings'> & {
  by: string;
  groups: Finding[][];
  compared: Finding[];
};

export const NOT_GROUPED: Grouping = { by: '', groups: [], compared: [], checkResults: [], warnings: [] };

/** Each finding is in one group at most. Those at the end of the list are left out if the brief has no room for them. */
export async function askForGroups(findings: Finding[], { plan, results, runner }: CheckInput): Promise<Grouping> {
  const reviewer = fastestReviewer(results);
  if (!reviewer) return NOT_GROUPED;

  let room = plan.briefBytes / 2;
  const shown = findings.filter((finding) => (room -= sizeInBrief(findingLine(finding)) + 1) >= 0);
  const seat = { reviewer, access: 'read' as const, label: 'grouping', ...groupingBrief(shown) };
  // If another check follows, it keeps at least half of the time that was reserved for it.
  const timeShare = (plan.timeShare + plan.verifyShare) / 2;
  const checkResults = await runner.run([seat], { read: readGroups, timeShare, maxMs: MAX_MS });
  const [result] = checkResults;
  const given = result?.status === 'ok' ? result.replies.at(-1) : undefined;
  const reason = result?.reason ?? '';
  if (!given)
    return { ...NOT_GROUPED, checkResults, warnings: [{ code: 'not_grouped', reviewer: reviewer.name, reason }] };

  const ungrouped = new Map(shown.map((finding) => [finding.id, finding]));
  const groups = given.flatMap((ids) => {
    const members = unique(ids).flatMap((id) => ungrouped.get(id) ?? []);
    if (members.length < 2) return [];
    for (const { id } of members) ungrouped.delete(id);
    return [members];
  });
  return { by: reviewer.name, groups, compared: shown, checkResults, warnings: [] };
}

/** A reply without groups is no error, because grouping is not worth a second call. */
function readGroups(text: string): Reading<string[][] | undefined> {
  const last = objectsWith('groups', text).at(-1);
  if (!Array.isArray(at(last, 'groups'))) return { value: undefined };
  return {
    value: entriesOf([last], 'groups').map((ids) => (Array.isArray(ids) ? ids.map((id) => textOf(id, 100)) : [])),
  };
}
