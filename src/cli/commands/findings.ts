import type { Entry, Ledger } from '../../../schemas/ledger.ts';
import { pullAddress, readPull } from '../../change/pull-request.ts';
import { findRepository, folderAt } from '../../git/repository.ts';
import { ledgerFile, subjectOf } from '../../history/ledger-file.ts';
import { heldOpenIn } from '../../history/reconcile.ts';
import { UsageError } from '../../platform/errors.ts';
import { table } from '../../platform/terminal.ts';
import { clip, oneLine } from '../../platform/text.ts';
import { placeOf } from '../../report/formats/wording.ts';
import { type ListFlags, print, printEither } from '../io.ts';

type Flags = ListFlags & { repoDir?: string; target?: string; repo?: string; reason?: string };

async function ledgerOf({ repoDir = '.', target = 'branch', repo }: Flags, signal: AbortSignal) {
  const place = { cwd: await folderAt(repoDir), env: process.env, signal };
  const address = pullAddress(target, repo);
  const pull = address && { ...address, repo: (await readPull(address, place)).base.repo.full_name };
  return ledgerFile(place.env, await subjectOf(await findRepository(place.cwd, place.env, signal), pull));
}

export async function list(flags: Flags, signal: AbortSignal): Promise<void> {
  const { entries } = await (await ledgerOf(flags, signal)).read();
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
  await printEither(flags, { findings }, text);
}

export function dismiss(flags: Flags, signal: AbortSignal, [id = '']: string[]): Promise<void> {
  const reason = flags.reason?.trim();
  if (!reason) throw new UsageError('--reason is empty; say why the finding does not apply');
  return mark(flags, signal, id, () => ({ status: 'dismissed', reason }));
}

export const reopen = (flags: Flags, signal: AbortSignal, [id = '']: string[]) =>
  mark(flags, signal, id, ({ round }) => ({ status: 'open', reason: heldOpenIn(round?.number ?? 0) }));

async function mark(
  flags: Flags,
  signal: AbortSignal,
  id: string,
  state: (ledger: Ledger) => Pick<Entry, 'status' | 'reason'>,
): Promise<void> {
  const { status } = await (await ledgerOf(flags, signal)).update((ledger) => {
    const entry = ledger.entries.find(({ finding }) => finding.id === id);
    if (!entry) throw new UsageError(`no tracked finding has the id "${id}"; see \`adversarial-review findings list\``);
    return Object.assign(entry, state(ledger));
  });
  await print(`${id} is ${status}.\n`);
}
