// Stored state: versioned, private to the user, written atomically, and never overwritten unless it could be read.
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import lockfile from 'proper-lockfile';
import writeFileAtomic from 'write-file-atomic';
import type * as z from 'zod';
import { at, json } from '../../backends/json.ts';
import { codeOf, messageOf, UsageError } from './errors.ts';
import { MB, readText } from './read-text.ts';

const VERSION = 1;
const STORE_LIMIT = 400 * MB;

export async function load<T>(file: string, schema: z.ZodType<T>): Promise<T | undefined> {
  if (!existsSync(file)) return undefined;
  const value = json(await readText(file, STORE_LIMIT, file));
  const version = at(value, 'version');
  if (typeof version === 'number' && version > VERSION) {
    throw new UsageError(
      `${file} is from a newer adversarial-review (format ${version}); upgrade. It was left as it is.`,
    );
  }
  const parsed = schema.safeParse(value);
  if (!parsed.success)
    throw new UsageError(`${file} is damaged; restore it, or delete it to start afresh. It was left as it is.`);
  return parsed.data;
}

/** Only while holding the file's lock. */
export const save = (file: string, value: { version: typeof VERSION }) =>
  writeFileAtomic(file, JSON.stringify(value), { mode: 0o600 }).catch(cannotWrite(file));

// The lock of a process that was killed goes stale after this long.
const STALE_MS = 5000;

/** `patienceMs` is how long to wait for another holder, beyond the time that a dead one's lock lasts. */
export async function withLock<T>(file: string, patienceMs: number, work: () => Promise<T>): Promise<T> {
  await mkdir(dirname(file), { recursive: true, mode: 0o700 }).catch(cannotWrite(file));
  const retries = {
    retries: Math.ceil((STALE_MS + patienceMs) / 50),
    factor: 1,
    minTimeout: 50,
    maxTimeout: 100,
    randomize: true,
  };
  // A stalled holder may lose its lock. Its write is still whole, which beats a crash.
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
  if (codeOf(error) === 'ELOCKED')
    throw new UsageError(`another adversarial-review is working on ${file}; wait for it to finish`);
  throw new UsageError(
    `cannot write ${file} (${codeOf(error) ?? messageOf(error)}); make room there, or set XDG_STATE_HOME`,
  );
};
