// The `findings` commands: list, dismiss and reopen the findings of a branch or pull request.

import type { Ledger } from '../../../schemas/ledger.ts';
import { findPullRequest, isPullRequestTarget, type PullRequestFlags } from '../../forge/index.ts';
import { dismissFinding, reopenFinding } from '../../history/dismissals.ts';
import { type KnownFinding, knownFindings, lookUpFindings } from '../../history/known-findings.ts';
import { answeredReviews, latestReviews } from '../../history/latest-reviews.ts';
import { ledgerFile } from '../../history/ledger-file.ts';
import { howCodeMovedOn } from '../../history/moved-on.ts';
import { subjectOf } from '../../history/subject.ts';
import { UsageError } from '../../platform/errors.ts';
import { groupBy } from '../../platform/lists.ts';
import { table } from '../../platform/terminal.ts';
import { clip, oneLine, printableLine } from '../../platform/text.ts';
import { placeOf } from '../../report/formats/wording.ts';
import type { CommandContext } from '../command.ts';
import { type History, openHistory } from '../saved.ts';
import type { ListFlags } from '../terminal.ts';

type SubjectFlags = PullRequestFlags & { repoDir?: string };
type LedgerEdit = (ledger: Ledger, known: KnownFinding) => Ledger;

/** Lists the ledger's findings, and those of the saved reviews of the change that was reviewed last. */
export async function listCommand(flags: SubjectFlags & ListFlags, context: CommandContext): Promise<void> {
  const { subject, history } = await openSubject(flags, context);
  const saved = history.all.filter((review) => review.subject === subject);
  const latest = latestReviews(await answeredReviews(saved, history.onDamage));
  const known = await knownFindings(subject, latest, context.env, history.onDamage);
  const findings = known.map(({ finding, status, reason, rounds }) => ({
    ...finding,
    status,
    reason,
    rounds: rounds.length,
  }));
  const rows = findings.map((one) => [
    one.id,
    one.status,
    one.severity,
    oneLine(placeOf(one)),
    clip(oneLine(one.claim), 80),
  ]);
  const text =
    rows.length > 0
      ? table([['id', 'status', 'severity', 'place', 'claim'], ...rows])
      : 'No findings are known here.\n';
  await context.terminal.printListing(flags, { findings }, text);
  const [newest] = latest;
  const movedOn =
    newest && history.repository && (await howCodeMovedOn(newest, newest.change, history.repository, context));
  if (movedOn) context.terminal.say(`the code has moved on since the latest review: ${movedOn}`);
}

export function dismissCommand(ids: string[], flags: SubjectFlags & { reason: string }, context: CommandContext) {
  const reason = flags.reason.trim();
  if (!reason) throw new UsageError('--reason is empty; say why the finding does not apply');
  const dismiss: LedgerEdit = (ledger, { finding, onSameLine }) => dismissFinding(ledger, finding, reason, onSameLine);
  return changeFindings(ids, 'dismissed', dismiss, flags, context);
}

export const reopenCommand = (ids: string[], flags: SubjectFlags, context: CommandContext) =>
  changeFindings(ids, 'open', (ledger, { finding }) => reopenFinding(ledger, finding), flags, context);

/** An id is looked for on this branch first, and then in the saved reviews of others. Nothing changes unless all are found. */
async function changeFindings(
  ids: string[],
  status: string,
  change: LedgerEdit,
  flags: SubjectFlags,
  context: CommandContext,
): Promise<void> {
  const { subject: current, history, isPullRequest } = await openSubject(flags, context);
  const others = isPullRequest ? [] : [...history.here, ...history.all].map(({ subject }) => subject);
  const found = await lookUpFindings(
    ids.flatMap((id) => id.split(',')),
    [current, ...others],
    history.all,
    context.env,
    history.onDamage,
  );
  const onThisBranch = isPullRequest ? [] : found.filter(({ subject }) => subject === current);
  const inPullRequests = await sameInPullRequests(onThisBranch, history, context);
  for (const [subject, own] of groupBy([...found, ...inPullRequests], (one) => one.subject)) {
    const findings = own.map(({ finding }) => finding);
    await ledgerFile(context.env, subject).update((ledger) => ({ ledger: own.reduce(change, ledger) }));
    const where =
      subject === current ? '' : ` on ${history.all.find((review) => review.subject === subject)?.branch ?? subject}`;
    await context.terminal.print(
      findings.map(({ id }) => `${printableLine(`${id} is ${status}${where}`)}.\n`).join(''),
    );
  }
}

/** A branch and its pull request give the same ids, and whoever dismisses a finding does not want it posted. */
async function sameInPullRequests(wanted: KnownFinding[], { here, onDamage }: History, { env }: CommandContext) {
  const ids = new Set(wanted.map(({ finding }) => finding.id));
  const reviews = ids.size === 0 ? [] : here.filter(({ target }) => isPullRequestTarget(target));
  const same: (KnownFinding & { subject: string })[] = [];
  for (const [subject, own] of groupBy(reviews, (review) => review.subject)) {
    const known = await knownFindings(subject, own, env, onDamage);
    same.push(...known.filter(({ finding }) => ids.has(finding.id)).map((one) => ({ ...one, subject })));
  }
  return same;
}

async function openSubject({ repoDir, ...flags }: SubjectFlags, context: CommandContext) {
  const history = await openHistory(repoDir, context);
  const pullRequest = await findPullRequest(flags, history.folder, context);
  const { subject } = await subjectOf({ ...history, pullRequest });
  return { subject, history, isPullRequest: pullRequest !== undefined };
}
