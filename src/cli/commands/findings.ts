// The `findings` commands: list, dismiss and reopen the findings of a branch or pull request.

import type { KnownFinding, Ledger } from '../../../schemas/ledger.ts';
import { listFindings } from '../../follow-up/find.ts';
import { type LedgerFile, ledgerFile, readAllLedgers } from '../../history/ledger-file.ts';
import { howCodeMovedOn } from '../../history/moved-on.ts';
import { type SubjectFlags, withPosted } from '../../history/open-subject.ts';
import { readSavedReport } from '../../history/saved-reviews.ts';
import { branchSubject } from '../../history/subject.ts';
import { dismiss, findKnown, reopen, UnknownFinding } from '../../known/decide.ts';
import { EMPTY_LEDGER } from '../../known/ledger.ts';
import { UsageError } from '../../platform/errors.ts';
import { groupBy, unique } from '../../platform/lists.ts';
import { table } from '../../platform/terminal.ts';
import { clip, oneLine, printableLine } from '../../platform/text.ts';
import { placeOf } from '../../report/formats/wording.ts';
import type { CommandContext } from '../command.ts';
import { openFindings } from '../saved.ts';
import type { ListFlags } from '../terminal.ts';

type DecisionFlags = SubjectFlags & { share?: boolean };
type LedgerEdit = (ledger: Ledger, chosen: KnownFinding) => KnownFinding[];

export async function listCommand(flags: SubjectFlags & ListFlags, context: CommandContext): Promise<void> {
  const opened = await openFindings(flags, context);
  const { history, pullRequest } = opened;
  const findings = await listFindings(opened);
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

  const repository = pullRequest ? undefined : history.repository;
  const review = repository && history.onBranch.find(({ verdict }) => verdict);
  const report = review && (await readSavedReport(review).catch(history.onDamage));
  const movedOn = report && (await howCodeMovedOn(review, report.change, repository, context));
  if (movedOn) context.terminal.say(`the code has moved on since the latest review: ${movedOn}`);
}

export function dismissCommand(ids: string[], flags: DecisionFlags & { reason: string }, context: CommandContext) {
  const reason = flags.reason.trim();
  if (!reason) throw new UsageError('--reason is empty; say why the finding does not apply');
  if (flags.share) return shareOnPullRequest(ids, reason, flags, context);
  // A `fix` run may have edited the code since, but whoever dismisses a finding does not want it worked on.
  const fixRuns = ({ subjects }: Ledger) =>
    subjects.map(({ name }) => name).filter((name) => name.startsWith(branchSubject('adversarial-review/')));
  return changeFindings(
    ids,
    'dismissed',
    (ledger, chosen) => dismiss(ledger.known, chosen, reason, fixRuns(ledger)),
    flags,
    context,
  );
}

export const reopenCommand = (ids: string[], flags: DecisionFlags, context: CommandContext) =>
  flags.share
    ? shareOnPullRequest(ids, undefined, flags, context)
    : changeFindings(ids, 'open', reopen, flags, context);

/** An id is looked for in this repository first, and then in others. Nothing changes unless all are found. */
async function changeFindings(
  given: string[],
  status: string,
  edit: LedgerEdit,
  flags: SubjectFlags,
  context: CommandContext,
): Promise<void> {
  const { env, terminal } = context;
  const { file, history, pullRequest } = await openFindings(flags, context);
  const { known: posted = [] } = (await pullRequest?.readRecords().catch(history.onDamage)) ?? {};
  const find = (ledger: Ledger, id: string) => {
    const found = findKnown(withPosted(ledger, file.subject, posted), file.subject, id);
    if (found?.decision)
      throw new UsageError(
        `${found.decision.by} dismissed ${found.finding.id} on the pull request; to change that, pass --share`,
      );
    return pullRequest && found?.subject !== file.subject ? undefined : found;
  };
  const ids = given.flatMap((id) => id.split(','));
  const own = await file.read();
  const others = ids.every((id) => find(own, id)) ? [] : await readAllLedgers(env);
  const ledgerWith = (id: string) => {
    const ledger = [own, ...others].find((one) => find(one, id));
    if (!ledger) throw new UnknownFinding(id);
    return ledger;
  };

  for (const [holder, wanted] of groupBy(ids, ledgerWith)) {
    const target: LedgerFile = holder === own ? file : ledgerFile(env, holder.paths.at(-1) ?? '');
    const lines: string[] = [];
    await target.update((stored) => ({
      ledger: wanted.reduce((ledger, id) => {
        const chosen = find(ledger, id);
        if (!chosen) throw new UnknownFinding(id);
        const where = holder === own ? '' : ` in ${holder.paths.at(-1)?.replace(/\/\.git$/, '')}`;
        lines.push(`${printableLine(`${chosen.finding.id} is ${status}${where}`)}.\n`);
        const { posted: isPosted, ...copy } = chosen;
        const known = isPosted ? edit({ ...ledger, known: [...ledger.known, copy] }, copy) : edit(ledger, chosen);
        return { ...ledger, known };
      }, stored),
    }));
    await terminal.print(unique(lines).join(''));
  }
}

/** With a `reason` the findings are dismissed, and without one they are reopened. */
async function shareOnPullRequest(
  given: string[],
  reason: string | undefined,
  flags: SubjectFlags,
  context: CommandContext,
) {
  const { file, pullRequest } = await openFindings(flags, context);
  if (!pullRequest) throw new UsageError('--share needs a pull request: --target pr:N');
  const { url } = pullRequest.opened.pull;
  const records = await pullRequest.readRecords();
  const chosen = unique(
    given
      .flatMap((id) => id.split(','))
      .map((id) => {
        const found = findKnown({ ...EMPTY_LEDGER, known: records.known }, file.subject, id);
        if (!found)
          throw new UsageError(`no finding with the id "${clip(id, 40)}" is posted on ${url}; post the review first`);
        if (found.status === 'open' || found.status === 'dismissed') return found;
        throw new UsageError(
          `finding ${found.finding.id} is ${found.status}, so there is nothing to dismiss or reopen`,
        );
      }),
  );
  const { shareDecision } = await import('../../post/share.ts');
  const status = reason === undefined ? 'open' : 'dismissed';
  const toChange = chosen.filter((one) => one.status !== status);
  await shareDecision(toChange, reason, pullRequest.opened, records, context);
  const ending = reason === undefined ? '' : ', where the reason is public';
  await context.terminal.print(
    chosen
      .map(({ finding }) => `${printableLine(`${finding.id} is ${status} for everyone on ${url}${ending}`)}.\n`)
      .join(''),
  );
}
