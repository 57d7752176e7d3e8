// Asks one reviewer which findings are the same fault, which word matching cannot always see. The reply holds only ids, so
// it cannot add, drop, reword or downgrade a finding.

import type { Finding } from '../../schemas/report.ts';
import { findingLine } from '../plan/briefs/finding-line.ts';
import { groupingBrief } from '../plan/briefs/group.ts';
import { sizeInBrief } from '../plan/diff-text.ts';
import { at } from '../platform/json.ts';
import { unique } from '../platform/lists.ts';
import { type Answers, ask, type Question } from '../reviewers/ask.ts';
import { entriesOf, objectsWith, textOf } from '../reviewers/reply-fields.ts';
import type { Reading } from '../reviewers/runner.ts';
import type { CheckInput } from './check.ts';
import { fastestReviewer } from './seating.ts';

/** The answer for a finding is its group, which may hold nothing else. */
export type Grouping = Pick<Answers<Finding, Finding[]>, 'answers' | 'warnings'>;

/** The findings at the end of the list are left out if the brief has no room for them. */
export function askForGroups(findings: Finding[], { plan, results, runner }: CheckInput): Promise<Grouping> {
  const fastest = fastestReviewer(results);
  const question: Question<Finding, Finding[]> = {
    label: () => 'grouping',
    pick: () => fastest,
    brief: groupingBrief,
    read: readGroups,
    warn: ({ reviewer, reason }) => ({ code: 'not_grouped', reviewer, reason }),
  };
  let room = plan.briefBytes / 2;
  const shown = findings.filter((finding) => (room -= sizeInBrief(findingLine(finding)) + 1) >= 0);
  return ask(question, shown, runner, plan.schedule.group);
}

/** A finding is in the first group that names it. A reply without groups is no error, because it is not worth a second call. */
function readGroups(text: string, shown: Finding[]): Reading<Map<Finding, Finding[]>> {
  const last = objectsWith('groups', text).at(-1);
  if (!Array.isArray(at(last, 'groups'))) return { value: new Map() };
  const groupOf = new Map(shown.map((finding) => [finding, [finding]]));
  const ungrouped = new Map(shown.map((finding) => [finding.id, finding]));
  for (const ids of entriesOf([last], 'groups')) {
    const members = unique(Array.isArray(ids) ? ids.flatMap((id) => ungrouped.get(textOf(id, 100)) ?? []) : []);
    for (const member of members.length > 1 ? members : []) {
      ungrouped.delete(member.id);
      groupOf.set(member, members);
    }
  }
  return { value: groupOf };
}
