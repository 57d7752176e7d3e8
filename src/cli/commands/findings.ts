// The `findings` commands: list, dismiss and reopen the findings in a ledger.

import { findPullRequest, type PullRequestFlags } from '../../forge/index.ts';
import { findRepository, resolveRepoDir } from '../../git/repository.ts';
import { dismissFinding, reopenFinding } from '../../history/dismiss.ts';
import { type LedgerFile, ledgerFile, ledgerSubject } from '../../history/ledger-file.ts';
import type { Context } from '../../platform/context.ts';
import { UsageError } from '../../platform/errors.ts';
import { table } from '../../platform/terminal.ts';
import { clip, oneLine } from '../../platform/text.ts';
import { placeOf } from '../../report/formats/wording.ts';
import type { CommandContext } from '../command.ts';
import type { ListFlags } from '../terminal.ts';

type LedgerFlags = PullRequestFlags & { repoDir?: string };

export async function listCommand(flags: LedgerFlags & ListFlags, context: CommandContext): Promise<void> {
  const { entries } = await (await openLedger(flags, context)).read();
  const findings = entries.map(({ finding, status, reason, rounds }) => ({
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
      : 'No findings are tracked here. Use `run --track`.\n';
  await context.terminal.printListing(flags, { findings }, text);
}

export async function dismissCommand(id: string, flags: LedgerFlags & { reason: string }, context: CommandContext) {
  const reason = flags.reason.trim();
  if (!reason) throw new UsageError('--reason is empty; say why the finding does not apply');
  await (await openLedger(flags, context)).update((ledger) => dismissFinding(ledger, id, reason));
  await context.terminal.print(`${id} is dismissed.\n`);
}

export async function reopenCommand(id: string, flags: LedgerFlags, context: CommandContext): Promise<void> {
  await (await openLedger(flags, context)).update((ledger) => reopenFinding(ledger, id));
  await context.terminal.print(`${id} is open.\n`);
}

async function openLedger({ repoDir, ...flags }: LedgerFlags, context: Context): Promise<LedgerFile> {
  const folder = await resolveRepoDir(repoDir);
  const pullRequest = await findPullRequest(flags, folder, context);
  return ledgerFile(context.env, await ledgerSubject(await findRepository(folder, context), pullRequest));
}
