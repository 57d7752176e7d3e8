// Finds, reads and updates the file that holds the ledger of a branch or pull request, in the user's state folder.

import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Env } from '../../backends/backend.ts';
import { type Ledger, type LedgerEntry, ledgerSchema } from '../../schemas/ledger.ts';
import { digest } from '../platform/digest.ts';
import { stateFolder } from '../platform/env.ts';
import { ifMissing } from '../platform/errors.ts';
import { readStored, withLock, writeStored } from '../platform/stored-file.ts';

const LOCK_WAIT_MS = 20_000;

export type LedgerFile = {
  read(): Promise<Ledger>;
  /** Under the file's lock, reads the ledger and stores the one that `change` returns. Returns all that it returned. */
  update<T extends { ledger: Ledger }>(change: (stored: Ledger) => T): Promise<T>;
};

export function ledgerFile(env: Env, subject: string): LedgerFile {
  const file = join(ledgerFolder(env), `${digest([subject])}.json`);
  const read = async () => (await readLedger(file)) ?? emptyLedger(subject);
  return {
    read,
    update: (change) =>
      withLock(file, LOCK_WAIT_MS, async () => {
        const changed = change(await read());
        await writeStored(file, changed.ledger);
        return changed;
      }),
  };
}

export const emptyLedger = (subject: string): Ledger => ({
  version: 1,
  subject,
  round: null,
  reviewed: null,
  entries: [],
});

export async function readAllLedgers(env: Env): Promise<Ledger[]> {
  const names = (await readdir(ledgerFolder(env)).catch(ifMissing)) ?? [];
  const ledgers: Ledger[] = [];
  for (const name of names.filter((one) => one.endsWith('.json'))) {
    const ledger = await readLedger(join(ledgerFolder(env), name));
    if (ledger) ledgers.push(ledger);
  }
  return ledgers;
}

const ledgerFolder = (env: Env) => join(stateFolder(env), 'ledgers');

async function readLedger(file: string): Promise<Ledger | undefined> {
  const ledger = await readStored(file, ledgerSchema);
  return ledger && { ...ledger, entries: ledger.entries.map(withConfirmedRound) };
}

/** Earlier releases recorded `confirmed_in` only in the words of the reason. */
function withConfirmedRound(entry: LedgerEntry): LedgerEntry {
  const round = entry.status === 'open' && /^held open in round (\d+)$/.exec(entry.reason)?.[1];
  return round ? { confirmed_in: Number(round), ...entry } : entry;
}
