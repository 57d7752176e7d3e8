// The findings of a `fix` or `build` run. They are in the repository's ledger, under the run's branch.

import { existsSync } from 'node:fs';
import type { FixRun } from '../../schemas/fix-run.ts';
import type { KnownFinding, Ledger } from '../../schemas/ledger.ts';
import type { Finding } from '../../schemas/report.ts';
import { atLeast, type Severity } from '../../schemas/severity.ts';
import { isBlocking } from '../findings/blocking.ts';
import { byRank, idsOf } from '../findings/merge.ts';
import { findRepository } from '../git/repository.ts';
import { openLedger } from '../history/ledger-file.ts';
import { branchSubject } from '../history/subject.ts';
import { findKnown, UnknownFinding } from '../known/decide.ts';
import { findSubject, knownOn, updateSubject } from '../known/ledger.ts';
import type { Context } from '../platform/context.ts';
import { UsageError } from '../platform/errors.ts';
import { uniqueBy } from '../platform/lists.ts';

export type RunFindings = { open: Finding[]; fixed: Finding[] };

/** The plan of a `build` is reviewed as if it had a branch of its own. */
export const planBranch = ({ branch }: FixRun) => `${branch} plan`;

export const blockersAmong = (findings: Finding[], { only, rules }: Pick<FixRun, 'only' | 'rules'>) =>
  findings.filter((finding) =>
    only ? idsOf(finding).some((id) => only.chosen.includes(id)) : isBlocking(finding, rules.blocking),
  );

export async function readRunFindings(run: FixRun, context: Context): Promise<RunFindings> {
  if (run.findings) return { open: run.findings, fixed: run.fixed ?? [] };
  const repository = existsSync(run.root) ? await findRepository(run.root, context) : undefined;
  return findingsOfRun(await (await openLedger(context.env, { folder: run.root, repository })).read(), run);
}

export function findingsOfRun(ledger: Ledger, run: FixRun): RunFindings {
  const subject = branchSubject(findSubject(ledger, branchSubject(run.branch)) ? run.branch : planBranch(run));
  const withStatus = (status: 'open' | 'fixed') =>
    knownOn(ledger, subject, status)
      .map(({ finding }) => finding)
      .sort(byRank);
  return { open: withStatus('open'), fixed: withStatus('fixed') };
}

/** What a `fix` of a subject's change starts from. `given` has the ids of `--only`. */
export function startingPoint(ledger: Ledger, subject: string, digest: string, blocking: Severity, given?: string[]) {
  const chosen = given && findChosen(ledger, subject, given);
  const starting = uniqueBy([...knownOn(ledger, subject, 'open'), ...(chosen ?? [])], ({ finding }) => finding.id);
  const ids = (some: KnownFinding[]) => some.map(({ finding }) => finding.id);
  const serious = starting.filter(({ finding }) => atLeast(finding.severity, blocking));
  // A finding of an older review has to be followed to where its code is now, which a review does.
  const isCurrent = (chosen ?? serious).every(({ rounds }) => rounds.includes(digest));
  const isReviewed = isCurrent && findSubject(ledger, subject)?.complete === digest;
  return { starting, isReviewed, only: chosen && { chosen: ids(chosen), known: ids(serious) } };
}

/** The user may choose from any review of this repository, such as one of this branch's pull request. */
const findChosen = (ledger: Ledger, subject: string, ids: string[]): KnownFinding[] =>
  ids.map((id) => {
    const found = findKnown(ledger, subject, id);
    if (!found) throw new UnknownFinding(id);
    if (found.status === 'open') return found;
    throw new UsageError(
      `finding ${found.finding.id} is ${found.status}; to have it fixed, run \`adversarial-review findings reopen ${found.finding.id}\` first`,
    );
  });

/** Gives a run's branch the findings that it starts from, unless the ledger knows that branch already. */
export function withStartingFindings(ledger: Ledger, { branch }: FixRun, starting: KnownFinding[]): { ledger: Ledger } {
  const subject = branchSubject(branch);
  if (findSubject(ledger, subject)) return { ledger };
  const known = [...ledger.known, ...starting.map((one) => ({ ...one, subject }))];
  return { ledger: { ...updateSubject(ledger, subject, {}), known } };
}
