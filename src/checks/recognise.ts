// The step between collecting findings and checking them. It settles which of them are one fault and which are known, by
// exact matches and then by one model call. It sets aside what is dismissed, and carries what is still open.

import type { Finding, ReviewerFinding } from '../../schemas/report.ts';
import type { FindingSet } from '../findings/collect.ts';
import { accountKey, byRank, fromAccounts, idsOf, joinFindings, unmerge, withIds } from '../findings/merge.ts';
import { collectRulings } from '../findings/read-seat-reply.ts';
import { codeKey, followKnown, type KnownAccount, KnownAccounts } from '../known/accounts.ts';
import { carryFindings } from '../known/carry.ts';
import { isSettled, matchKnown } from '../known/match.ts';
import { type Memory, toCarry, toMatch } from '../known/memory.ts';
import { groupBy, unique, uniqueBy } from '../platform/lists.ts';
import type { CheckedFindings, CheckInput } from './check.ts';
import { askForGroups, type Grouping } from './group.ts';

export async function recogniseFindings(
  found: FindingSet,
  memory: Memory,
  input: CheckInput,
): Promise<CheckedFindings> {
  const { plan, reviewed, results } = input;
  const relevant = toMatch(memory);
  const knownIds = relevant.flatMap(({ finding }) => idsOf(finding));
  const rulings = collectRulings(results);
  const ruledFixed = new Set(rulings.filter(({ result }) => result === 'fixed').map(({ id }) => id));
  const known = new KnownAccounts(followKnown(relevant, toCarry(memory), found.findings, reviewed, ruledFixed));
  const { findings } = matchKnown(found, known, knownIds);

  const candidates = new Map(findings.map((finding) => [finding, candidatesFor(finding, known)]));
  const isWorthAsking = mayRepeat(findings) || [...candidates.values()].some(({ length }) => length > 0);
  const { answers, warnings }: Grouping =
    plan.checks.includes('group') && isWorthAsking
      ? await askForGroups(toShow(candidates), input)
      : { answers: new Map(), warnings: [] };
  const rewordings = rewordingsIn(answers, candidates);
  const linked = new KnownAccounts([...known.all, ...rewordings]);
  const matched = matchKnown(withRepeats(found, rewordings), linked, knownIds, comparedIn(answers, candidates));
  const grouped = { ...matched, findings: joinGroups(matched.findings, answers, new Set(knownIds)) };
  if (!memory.track && toCarry(memory).length === 0) return { ...grouped, warnings };

  const carried = carryFindings(grouped, memory, linked, rulings, reviewed);
  return { ...carried, warnings: [...warnings, ...carried.warnings] };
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
const rewordingsIn = (answers: Grouping['answers'], candidates: Candidates): KnownAccount[] =>
  [...candidates].flatMap(([finding, accounts]) => {
    const ids = new Set(answers.get(finding)?.value.map(({ id }) => id));
    const same = accounts.filter(({ known }) => ids.has(known.finding.id));
    return unmerge(finding).flatMap((account) =>
      same.filter((old) => codeKey(old.account) === codeKey(account)).map((old) => ({ ...old, account })),
    );
  });

function withRepeats(found: FindingSet, rewordings: KnownAccount[]): FindingSet {
  const repeated = new Map(rewordings.map(({ account, known }) => [accountKey(account.report), known.finding.id]));
  const mark = (report: ReviewerFinding) => {
    const repeats = repeated.get(accountKey(report));
    return repeats ? { ...report, repeats } : report;
  };
  return { ...found, findings: found.findings.map((finding) => ({ ...finding, reports: finding.reports.map(mark) })) };
}

/** The keys of the accounts that the model saw beside every known finding on their code. */
function comparedIn(answers: Grouping['answers'], candidates: Candidates): Set<string> {
  const shownIds = new Set([...answers.keys()].map(({ id }) => id));
  const compared = [...candidates].filter(
    ([finding, accounts]) => answers.has(finding) && accounts.every(({ known }) => shownIds.has(known.finding.id)),
  );
  return new Set(compared.flatMap(([{ reports }]) => reports.map(accountKey)));
}

/** Joins what still counts of each group. It has a known id if a member has one, and else that of the member whose place it has. */
function joinGroups(findings: Finding[], answers: Grouping['answers'], knownIds: Set<string>): Finding[] {
  const answerFor = new Map(
    [...answers].flatMap(([{ reports }, answer]) => reports.map((one) => [accountKey(one), answer])),
  );
  const answerOf = ({ reports }: Finding) => reports.map((one) => answerFor.get(accountKey(one))).find(Boolean);
  const groups = groupBy(findings, (finding) => answerOf(finding)?.value ?? finding);
  const joined = [...groups.values()].map((members) => {
    if (members.length === 1) return members[0];
    const { aliases: _all, ...whole } = joinFindings(members);
    const { id } = members.find(({ file, line }) => file === whole.file && line === whole.line) ?? whole;
    return withIds(
      { ...whole, id, grouped_by: answerOf(whole)?.by },
      members.filter((one) => knownIds.has(one.id)),
    );
  });
  return joined.sort(byRank);
}
