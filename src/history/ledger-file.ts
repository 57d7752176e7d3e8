import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Env } from '../../backends/backend.ts';
import { type Ledger, ledgerSchema } from '../../schemas/ledger.ts';
import type { PullRequest } from '../../schemas/report.ts';
import { xdgFolder } from '../config/config-file.ts';
import type { Repository } from '../git/repository.ts';
import { currentBranch } from '../git/revisions.ts';
import { digest } from '../platform/digest.ts';
import { ifMissing, UsageError } from '../platform/errors.ts';
import { load, save, withLock } from '../platform/stored-file.ts';

const PATIENCE_MS = 20_000;

export const branchSubject = ({ commonDir }: Pick<Repository, 'commonDir'>, branch: string) => `${commonDir} ${branch}`;

/** What a ledger is about: a pull request, or else the repository's current branch. */
export async function subjectOf(repository: Repository | undefined, pull: PullRequest | undefined): Promise<string> {
  if (pull)
    return `${pull.repo.toLowerCase()}#${pull.number}${pull.host && pull.host !== 'github.com' ? ` on ${pull.host}` : ''}`;
  if (!repository) throw new UsageError('findings are tracked per repository or pull request, and this is neither');
  return branchSubject(repository, (await currentBranch(repository)) ?? 'HEAD');
}

const folderOf = (env: Env) => join(xdgFolder(env, 'STATE'), 'ledgers');

export function ledgerFile(env: Env, subject: string) {
  const file = join(folderOf(env), `${digest([subject])}.json`);
  const read = async (): Promise<Ledger> =>
    (await load(file, ledgerSchema)) ?? { version: 1, subject, round: null, reviewed: null, entries: [] };
  return {
    read,
    /** `edit` changes the ledger in place, as it is at that moment. */
    update: <T>(edit: (ledger: Ledger) => T) =>
      withLock(file, PATIENCE_MS, async () => {
        const ledger = await read();
        const result = edit(ledger);
        await save(file, ledger);
        return result;
      }),
  };
}

export async function allLedgers(env: Env): Promise<Ledger[]> {
  const names = ((await readdir(folderOf(env)).catch(ifMissing)) ?? []).filter((name) => name.endsWith('.json'));
  const ledgers: Ledger[] = [];
  for (const name of names)
    ledgers.push(...[await load(join(folderOf(env), name), ledgerSchema)].flatMap((ledger) => ledger ?? []));
  return ledgers;
}
