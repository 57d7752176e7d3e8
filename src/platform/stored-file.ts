// Reads and writes the JSON files that we keep between runs. They carry a version, are private to the user, and are
// written atomically under a lock. A file that cannot be read is never overwritten.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';

import type * as z from 'zod';
import { errorCode, UsageError } from './errors.ts';
import { at, tryParseJson } from './json.ts';
import { decode, formatSize, MB } from './read-text.ts';
import { causeOfFailedWrite, writeWhole } from './write-whole.ts';

const STORE_LIMIT = 400 * MB;

/** `newestVersion` is the last version of this format that the schema reads. */
export async function readStored<T>(file: string, schema: z.ZodType<T>, newestVersion = 1): Promise<T | undefined> {
  const stats = existsSync(file) && statSync(file);
  if (!stats) return undefined;
  if (stats.size > STORE_LIMIT)
    throw new UsageError(`${file} is over the limit of ${formatSize(STORE_LIMIT)}; delete it to start afresh`);
  // `history` reads a hundred small files, which takes several times as long through the event loop.
  const value = tryParseJson(decode(readFileSync(file)));
  const version = at(value, 'version');
  if (typeof version === 'number' && version > newestVersion) {
    throw new UsageError(
      `${file} is from a newer adversarial-review (format ${version}); upgrade. It was left as it is.`,
    );
  }
  const parsed = schema.safeParse(value);
  if (!parsed.success)
    throw new UsageError(`${file} is damaged; restore it, or delete it to start afresh. It was left as it is.`);
  return parsed.data;
}

/** If another process may write the same file, hold its lock. */
export const writeStored = (file: string, value: { version: number }) => writePrivate(file, JSON.stringify(value));

export const writePrivate = (file: string, text: string) => writeWhole(file, text, 0o600).catch(cannotWrite(file));

export const makePrivateFolder = (folder: string) =>
  mkdir(folder, { recursive: true, mode: 0o700 }).catch(cannotWrite(folder));

// The lock of a process that was killed goes stale after this long.
const STALE_MS = 5000;

/** `waitMs` is how long to wait for another process, on top of the time that a killed process's lock lasts. */
export async function withLock<T>(file: string, waitMs: number, work: () => Promise<T>): Promise<T> {
  const { default: lockfile } = await import('proper-lockfile');
  await makePrivateFolder(dirname(file));
  const retries = {
    retries: Math.ceil((STALE_MS + waitMs) / 50),
    factor: 1,
    minTimeout: 50,
    maxTimeout: 100,
    randomize: true,
  };
  // A process that stalls may lose its lock. Its write is still atomic, so carrying on is better than crashing.
  const release = await lockfile
    .lock(file, { realpath: false, stale: STALE_MS, update: 1000, retries, onCompromised() {} })
    .catch(cannotWrite(file));
  try {
    return await work();
  } finally {
    await release().catch(() => {});
  }
}

const cannotWrite = (file: string) => (error: unknown) => {
  if (errorCode(error) === 'ELOCKED')
    throw new UsageError(`another adversarial-review is working on ${file}; wait for it to finish`);
  throw new UsageError(`cannot write ${file} (${causeOfFailedWrite(error)}); make room there, or set XDG_STATE_HOME`);
};
