// Finds, reads and updates the file that holds a repository's ledger, in the user's state folder.

import { existsSync } from 'node:fs';
import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { type Ledger, ledgerSchema } from '../../schemas/ledger.ts';
import type { PullRequest } from '../../schemas/report.ts';
import type { Repository } from '../git/repository.ts';
import { EMPTY_LEDGER, findSubject, renameSubject, withSubjectsOf } from '../known/ledger.ts';
import { digest } from '../platform/digest.ts';
import { type Env, stateFolder } from '../platform/env.ts';
import { ifMissing } from '../platform/errors.ts';
import { unique } from '../platform/lists.ts';
import { readStored, withLock, writeStored } from '../platform/stored-file.ts';
import { type Checkout, formerSubjects, repositoryKey, subjectOf } from './subject.ts';

const LOCK_WAIT_MS = 20_000;
const COMMITS_KEPT = 20;

const ledgerFolder = (env: Env) => join(stateFolder(env), 'ledgers');

const fileFor = (env: Env, path: string) => join(ledgerFolder(env), `repository-${digest([path])}.json`);

const readLedger = (file: string) => readStored(file, ledgerSchema, 2);

export type LedgerFile = {
  read(): Promise<Ledger>;
  /** Under the file's lock, reads the ledger and stores the one that `change` returns. Returns all that it returned. */
  update<T extends { ledger: Ledger }>(change: (stored: Ledger) => T): Promise<T>;
};

/** `head` is a commit of the repository, by which it is recognised if it is moved. Only `update` writes anything. */
export function ledgerFile(
  env: Env,
  path: string,
  { head, earlier }: { head?: string | null; earlier?: Inheritance } = {},
): LedgerFile {
  const file = fileFor(env, path);
  // This needs git, whose time may be up once the reviewers have had theirs, so it is worked out once.
  let inherited: Promise<Inherited> | undefined;
  async function read(): Promise<Ledger> {
    const stored = await readLedger(file);
    const { moved, added = EMPTY_LEDGER, renamed } = (await (inherited ??= earlier?.(stored))) ?? {};
    const found = withSubjectsOf(stored ?? moved ?? EMPTY_LEDGER, added);
    const ledger = renamed && !findSubject(found, renamed.to) ? renameSubject(found, renamed.from, renamed.to) : found;
    const commits = unique([...(head ? [head] : []), ...ledger.commits]).slice(0, COMMITS_KEPT);
    return { ...ledger, paths: [...ledger.paths.filter((one) => one !== path), path], commits };
  }
  // Checking a large ledger is the slowest part of `show`, so a reader gets the same one until the file is replaced.
  let last: { version: string; ledger: Promise<Ledger> } | undefined;
  return {
    async read() {
      const { ino, size, mtimeMs } = (await stat(file).catch(() => undefined)) ?? {};
      const version = [ino, size, mtimeMs].join();
      if (last?.version !== version) last = { version, ledger: read() };
      return last.ledger;
    },
    update: (change) =>
      withLock(file, LOCK_WAIT_MS, async () => {
        const changed = change(await read());
        await writeStored(file, changed.ledger);
        const movedFrom = (await inherited)?.moved?.paths.at(-1);
        if (movedFrom) await rm(fileFor(env, movedFrom), { force: true });
        return changed;
      }),
  };
}

/** What a ledger takes over: that of a clone that was moved, the subjects of earlier releases, and a renamed branch. */
type Inherited = { moved?: Ledger; added?: Ledger; renamed?: { from: string; to: string } };
type Inheritance = (stored: Ledger | undefined) => Promise<Inherited>;

/** The ledger of a checkout, and the names of what is under review there. */
export async function openLedger(env: Env, checkout: Checkout & { pullRequest?: PullRequest }) {
  const { repository } = checkout;
  const names = await subjectOf(checkout);
  const { subject, branch } = names;
  const pullRequest = checkout.pullRequest && subject;
  const own = repositoryKey(checkout);
  const path = (pullRequest && (await findPullRequestLedger(env, pullRequest, own))) ?? own;

  const earlier: Inheritance = async (stored) => {
    const moved = stored || !repository ? undefined : await findMovedLedger(env, repository);
    const current = stored ?? moved;
    const choice = { paths: current ? [] : [path], pullRequest, repository, branch };
    const isNew = !current || (pullRequest && !findSubject(current, pullRequest));
    const added = isNew ? await (await import('./version-1.ts')).readVersion1(env, choice) : EMPTY_LEDGER;
    const ledger = withSubjectsOf(current ?? EMPTY_LEDGER, added);
    const mayBeRenamed = repository && branch && ledger.subjects.length > 0 && !findSubject(ledger, subject);
    const from = mayBeRenamed && (await formerSubjects(repository, branch)).find((name) => findSubject(ledger, name));
    return { moved, added, renamed: from ? { from, to: subject } : undefined };
  };
  return { ...ledgerFile(env, path, { head: path === own ? repository?.head : null, earlier }), ...names };
}

/** A ledger that cannot be read is passed over here, so that it stops nothing in other repositories. */
export async function readAllLedgers(env: Env, onDamage: (error: unknown) => void = () => {}): Promise<Ledger[]> {
  const names = (await readdir(ledgerFolder(env)).catch(ifMissing)) ?? [];
  const ledgers: Ledger[] = [];
  for (const name of names.filter((one) => /^repository-\w+\.json$/.test(one)).sort()) {
    const ledger = await readLedger(join(ledgerFolder(env), name)).catch(onDamage);
    if (ledger) ledgers.push(ledger);
  }
  return ledgers;
}

/** A pull request can be reviewed from any folder, and stays in the ledger that has it already. */
async function findPullRequestLedger(env: Env, subject: string, own: string): Promise<string | undefined> {
  const paths = (await readAllLedgers(env)).flatMap((ledger) =>
    findSubject(ledger, subject) ? ledger.paths.slice(-1) : [],
  );
  return paths.includes(own) ? own : paths[0];
}

/** A clone that was moved takes over the ledger of a path that is gone, if it has one of that ledger's commits. */
async function findMovedLedger(env: Env, { git }: Repository): Promise<Ledger | undefined> {
  for (const ledger of await readAllLedgers(env)) {
    if (ledger.commits.length === 0 || existsSync(ledger.paths.at(-1) ?? '')) continue;
    const found = await git.maybe(['cat-file', '--batch-check'], { input: `${ledger.commits.join('\n')}\n` });
    if (found?.includes(' commit ')) return ledger;
  }
  return undefined;
}
