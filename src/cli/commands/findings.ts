// The `findings` commands: list, dismiss and reopen the findings of a branch or pull request.

import type { Ledger } from '../../../schemas/ledger.ts';
import type { Finding } from '../../../schemas/report.ts';
import { findPullRequest, type PullRequestFlags } from '../../forge/index.ts';
import { dismissFinding, reopenFinding } from '../../history/dismissals.ts';
import { knownFindings } from '../../history/known-findings.ts';
import { ledgerFile } from '../../history/ledger-file.ts';
import { subjectOf } from '../../history/subject.ts';
import { UsageError } from '../../platform/errors.ts';
import { findById } from '../../platform/ids.ts';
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

/** Every id is looked up before anything changes. */
async function changeFindings(
  ids: string[],
  status: string,
  change: (ledger: Ledger, finding: Finding) => Ledger,
  flags: SubjectFlags,
  context: CommandContext,
): Promise<void> {
  const found = await lookUp(
    ids.flatMap((id) => id.split(',')),
    flags,
    context,
  );
  for (const [subject, own] of groupBy(found, (one) => one.subject)) {
    await ledgerFile(context.env, subject).update((ledger) => ({
      ledger: own.map(({ finding }) => finding).reduce(change, ledger),
    }));
    await context.terminal.print(
      own.map(({ finding, where }) => `${printableLine(`${finding.id} is ${status}${where}`)}.\n`).join(''),
    );
  }
}

/** Looks on this branch first, and then in the saved reviews of others, this repository's and the newest first. */
async function lookUp(ids: string[], flags: SubjectFlags, context: CommandContext) {
  const { subject: current, history, isPullRequest } = await openSubject(flags, context);
  const others = isPullRequest ? [] : [...history.here, ...history.all].map(({ subject }) => subject);
  const found = new Map<string, { finding: Finding; subject: string; where: string }>();
  for (const subject of new Set([current, ...others])) {
    const missing = ids.filter((id) => !found.has(id));
    if (missing.length === 0) break;
    const reviews = history.all.filter((review) => review.subject === subject);
    const known = await knownFindings(subject, reviews, context.env, history.onDamage);
    const where = subject === current ? '' : ` on ${reviews[0]?.branch ?? subject}`;
    for (const id of missing) {
      const { finding } = findById(known, (one) => one.finding.id, id) ?? {};
      if (finding) found.set(id, { finding, subject, where });
    }
  }
  const unknown = ids.find((id) => !found.has(id));
  if (unknown === undefined) return [...found.values()];
  throw new UsageError(
    `no saved or tracked finding has the id "${clip(unknown, 40)}"; see \`adversarial-review findings list\``,
  );
}

async function openSubject({ repoDir, ...flags }: SubjectFlags, context: CommandContext) {
  const history = await openHistory(repoDir, context);
  const pullRequest = await findPullRequest(flags, history.folder, context);
  const { subject } = await subjectOf({ ...history, pullRequest });
  return { subject, history, isPullRequest: pullRequest !== undefined };
}
