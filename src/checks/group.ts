// The `group` check: asks one reviewer which findings are the same fault, which word matching cannot always see. The reply
// holds only ids, so it cannot add, drop, reword or downgrade a finding.

import { at } from '../../backends/json.ts';
import type { Finding } from '../../schemas/report.ts';
import { byRank, joinFindings } from '../findings/merge.ts';
import { findingLine } from '../plan/briefs/finding-line.ts';
import { groupingBrief } from '../plan/briefs/group.ts';
import { sizeInBrief } from '../plan/diff-text.ts';
import { MINUTE } from '../platform/deadline.ts';
import { unique, uniqueBy } from '../platform/lists.ts';
import { entriesOf, objectsWith, textOf } from '../reviewers/reply-fields.ts';
import type { Reading } from '../reviewers/runner.ts';
import type { Check } from './check.ts';
import { fastestReviewer } from './seating.ts';

const MAX_MS = MINUTE;

export const group: Check = async (found, { plan, results, runner }) => {
  const unchanged = { ...found, checkResults: [], warnings: [] };
  const reviewer = fastestReviewer(results);
  if (!reviewer || !mayRepeat(found.findings)) return unchanged;

  let room = plan.briefBytes / 2;
  const shown = found.findings.filter((finding) => (room -= sizeInBrief(findingLine(finding)) + 1) >= 0);
  const seat = { reviewer, access: 'read' as const, label: 'grouping', ...groupingBrief(shown) };
  // If another check follows, it keeps at least half of the time that was reserved for it.
  const timeShare = (plan.timeShare + plan.verifyShare) / 2;
  const checkResults = await runner.run([seat], { read: readGroups, timeShare, maxMs: MAX_MS });
  const [result] = checkResults;
  const groups = result?.status === 'ok' ? result.replies.at(-1) : undefined;
  const reason = result?.reason ?? '';
  if (!groups)
    return { ...unchanged, checkResults, warnings: [{ code: 'not_grouped', reviewer: reviewer.name, reason }] };

  const ungrouped = new Map(shown.map((finding) => [finding.id, finding]));
  const merged = groups.flatMap((ids) => {
    const members = unique(ids).flatMap((id) => ungrouped.get(id) ?? []);
    if (members.length < 2) return [];
    for (const { id } of members) ungrouped.delete(id);
    return joinFindings(members, reviewer.name);
  });
  const findings = [...merged, ...ungrouped.values(), ...found.findings.slice(shown.length)].sort(byRank);
  return { ...unchanged, findings, checkResults };
};

/** Whether there are two findings that each have a reviewer that the other lacks. */
function mayRepeat(findings: Finding[]): boolean {
  const sets = uniqueBy(
    findings.map(({ reviewers }) => reviewers),
    (names) => names.toSorted().join(),
  );
  const hasOwn = (names: string[], others: string[]) => names.some((name) => !others.includes(name));
  return sets.some((a) => sets.some((b) => hasOwn(a, b) && hasOwn(b, a)));
}

/** A reply without groups is no error, because grouping is not worth a second call. */
function readGroups(text: string): Reading<string[][] | undefined> {
  const last = objectsWith('groups', text).at(-1);
  if (!Array.isArray(at(last, 'groups'))) return { value: undefined };
  return {
    value: entriesOf([last], 'groups').map((ids) => (Array.isArray(ids) ? ids.map((id) => textOf(id, 100)) : [])),
  };
}
