// The step between collecting findings and checking them. It settles which of them are one fault and which are known, by
// exact matches and then by one model call. It sets aside what is dismissed, and carries what is still open.

import type { Finding } from '../../schemas/report.ts';
import type { FindingSet } from '../findings/collect.ts';
import { accountKey, byRank, fromAccounts, idsOf, joinFindings, unmerge, withIds } from '../findings/merge.ts';
import { collectRulings } from '../findings/read-seat-reply.ts';
import { codeKey, followKnown, type KnownAccount, KnownAccounts } from '../known/accounts.ts';
import { carryFindings } from '../known/carry.ts';
import { isDismissed, noteOnDismissal } from '../known/dismissals.ts';
import { isSettled, matchKnown } from '../known/match.ts';
import { type Memory, toCarry, toMatch } from '../known/memory.ts';
import { groupBy, unique, uniqueBy } from '../platform/lists.ts';
import type { CheckedFindings, CheckInput } from './check.ts';
import { askForGroups, type Grouping, NOT_GROUPED } from './group.ts';

export async function recogniseFindings(
  found: FindingSet,
  memory: Memory,
  input: CheckInput,
): Promise<CheckedFindings> {
  const { plan, reviewed, results } = input;
  const relevant = toMatch(memory);
  const knownIds = relevant.flatMap(({ finding }) => idsOf(finding));
  const known = new KnownAccounts(followKnown(relevant, toCarry(memory), found.findings, reviewed));
  const { findings } = matchKnown(found, known, knownIds);

  const candidates = new Map(findings.map((finding) => [finding, candidatesFor(finding, known)]));
  const isWorthAsking = mayRepeat(findings) || [...candidates.values()].some(({ length }) => length > 0);
  const grouping =
    plan.checks.includes('group') && isWorthAsking ? await askForGroups(toShow(candidates), input) : NOT_GROUPED;
  const linked = new KnownAccounts([...known.all, ...rewordingsIn(grouping, candidates)]);
  const matched = matchKnown(found, linked, knownIds);
  const grouped = { ...matched, findings: applyGrouping(matched.findings, grouping, candidates, linked, knownIds) };

  const carried = memory.track && carryFindings(grouped, memory, linked, collectRulings(results), reviewed);
  const { checkResults, warnings } = grouping;
  return carried
    ? { ...carried, checkResults, warnings: [...warnings, ...carried.warnings] }
    : { ...grouped, checkResults, warnings };
}

/** Each finding that counts, with the known accounts that it may be a rewording of. */
type Candidates = Map<Finding, KnownAccount[]>;

/** A finding that an earlier review told apart from the others is not compared with them again. */
const candidatesFor = (finding: Finding, known: KnownAccounts): KnownAccount[] =>
  isSettled(finding, known)
    ? []
    : unique(unmerge(finding).flatMap((account) => known.onCodeOf(account))).filter(
        (one) => one.known.finding.id !== finding.id,
      );

/** Whether there are two findings that each have a reviewer that the other lacks. */
function mayRepeat(findings: Finding[]): boolean {
  const sets = uniqueBy(
    findings.map(({ reviewers }) => reviewers),
    (names) => names.toSorted().join(),
  );
  const hasOwn = (names: string[], others: string[]) => names.some((name) => !others.includes(name));
  return sets.some((a) => sets.some((b) => hasOwn(a, b) && hasOwn(b, a)));
}

/** Each finding is followed by the known ones on its code. Nothing tells the model which is which, or what became of one. */
function toShow(candidates: Candidates): Finding[] {
  const freshIds = new Set([...candidates.keys()].map(({ id }) => id));
  const shown = [...candidates].flatMap(([finding, accounts]) => [
    finding,
    ...[...groupBy(accounts, ({ known }) => known.finding.id)]
      .filter(([id]) => !freshIds.has(id))
      .map(([id, own]) => ({ ...fromAccounts(own.map(({ account }) => account)), id })),
  ]);
  return uniqueBy(shown, ({ id }) => id);
}

/** A fresh account that the model grouped with a known one on the same code becomes an account of that known finding. */
const rewordingsIn = ({ groups }: Grouping, candidates: Candidates): KnownAccount[] =>
  groups.flatMap((group) => {
    const ids = group.map(({ id }) => id);
    return group.flatMap((finding) => {
      const same = (candidates.get(finding) ?? []).filter(({ known }) => ids.includes(known.finding.id));
      return unmerge(finding).flatMap((account) =>
        same.filter((old) => codeKey(old.account) === codeKey(account)).map((old) => ({ ...old, account })),
      );
    });
  });

/** Joins the findings of each group that still count, under a known id if one has it. */
function applyGrouping(
  findings: Finding[],
  { by, groups, compared }: Grouping,
  candidates: Candidates,
  known: KnownAccounts,
  knownIds: string[],
): Finding[] {
  const keysOf = ({ reports }: Finding) => reports.map(accountKey);
  const groupOf = new Map(
    groups.flatMap((group) =>
      group
        .filter((one) => candidates.has(one))
        .flatMap(keysOf)
        .map((key) => [key, group] as const),
    ),
  );
  const shownIds = new Set(compared.map(({ id }) => id));
  const wasCompared = (finding: Finding) =>
    shownIds.has(finding.id) &&
    candidates
      .get(finding)
      ?.filter(isDismissed)
      .every((one) => shownIds.has(one.known.finding.id));
  const comparedKeys = new Set([...candidates.keys()].filter(wasCompared).flatMap(keysOf));
  const withNote = (finding: Finding): Finding => {
    const { dismissal: note, ...rest } = finding;
    if (note?.why !== 'resembles' || !keysOf(finding).every((key) => comparedKeys.has(key))) return finding;
    const dismissal = noteOnDismissal(rest, known, true);
    return dismissal ? { ...rest, dismissal } : rest;
  };
  const isKnown = ({ id }: Finding) => knownIds.includes(id);
  return [
    ...groupBy(
      findings.map(withNote),
      (one) =>
        keysOf(one)
          .map((key) => groupOf.get(key))
          .find(Boolean) ?? one,
    ).values(),
  ]
    .map((members) => {
      if (members.length === 1) return members[0];
      const joined = joinFindings(members.sort(byRank));
      const lead = members.find(({ file, line }) => file === joined.file && line === joined.line) ?? joined;
      const { aliases: _aliases, ...unnamed } = joined;
      const named = members.filter(isKnown);
      return withIds({ ...unnamed, id: lead.id, grouped_by: by }, named);
    })
    .sort(byRank);
}
