// The `findings` commands: list, dismiss and reopen the findings of a branch or pull request.

import type { Ledger } from '../../../schemas/ledger.ts';
import type { Finding } from '../../../schemas/report.ts';
import { findPullRequest, type PullRequestFlags } from '../../forge/index.ts';
import { dismissFinding, reopenFinding } from '../../history/dismissals.ts';
import { knownFindings, lookUpFindings } from '../../history/known-findings.ts';
import { ledgerFile } from '../../history/ledger-file.ts';
import { subjectOf } from '../../history/subject.ts';
import { UsageError } from '../../platform/errors.ts';
import { groupBy } from '../../platform/lists.ts';
import { table } from '../../platform/terminal.ts';
import { clip, oneLine, printableLine } from '../../platform/text.ts';
import { placeOf } from '../../report/formats/wording.ts';
import type { CommandContext } from '../command.ts';
import { openHistory } from '../saved.ts';
import type { ListFlags } from '../terminal.ts';

type SubjectFlags = PullRequestFlags & { repoDir?: string };

/** Lists the ledger's findings, and those of the latest saved review. */
export async function listCommand(flags: SubjectFlags & ListFlags, context: CommandContext): Promise<void> {
  const { subject, history } = await openSubject(flags, context);
  const latest = history.all.filter((review) => review.subject === subject && review.verdict).slice(0, 1);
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
}

export function dismissCommand(ids: string[], flags: SubjectFlags & { reason: string }, context: CommandContext) {
  const reason = flags.reason.trim();
  if (!reason) throw new UsageError('--reason is empty; say why the finding does not apply');
  return changeFindings(ids, 'dismissed', (ledger, finding) => dismissFinding(ledger, finding, reason), flags, context);
}

export const reopenCommand = (ids: string[], flags: SubjectFlags, context: CommandContext) =>
  changeFindings(ids, 'open', reopenFinding, flags, context);

/** An id is looked for on this branch first, and then in the saved reviews of others. Nothing changes unless all are found. */
async function changeFindings(
  ids: string[],
  status: string,
  change: (ledger: Ledger, finding: Finding) => Ledger,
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
  for (const [subject, own] of groupBy(found, (one) => one.subject)) {
    const findings = own.map(({ finding }) => finding);
    await ledgerFile(context.env, subject).update((ledger) => ({ ledger: findings.reduce(change, ledger) }));
    const where =
      subject === current ? '' : ` on ${history.all.find((review) => review.subject === subject)?.branch ?? subject}`;
    await context.terminal.print(
      findings.map(({ id }) => `${printableLine(`${id} is ${status}${where}`)}.\n`).join(''),
    );
  }
}

async function openSubject({ repoDir, ...flags }: SubjectFlags, context: CommandContext) {
  const history = await openHistory(repoDir, context);
  const pullRequest = await findPullRequest(flags, history.folder, context);
  const { subject } = await subjectOf({ ...history, pullRequest });
  return { subject, history, isPullRequest: pullRequest !== undefined };
}
