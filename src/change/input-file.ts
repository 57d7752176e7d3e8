import { realpath } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { relative, resolve } from 'node:path';
import { ifMissing, UsageError } from '../platform/errors.ts';
import { readText } from '../platform/read-text.ts';

/** Reads a file whose text will go to the vendors. An agent that was talked into naming `~/.ssh/id_rsa` gets an error. */
export async function readInputFile(
  given: string,
  repositoryRoot: string,
  limit: number,
  flag: string,
): Promise<string> {
  const label = `${flag} ${given}`;
  const path = await realpath(resolve(given.replace(/^~(?=\/|$)/, homedir()))).catch(ifMissing);
  if (!path) throw new UsageError(`cannot read ${label}: no such file`);
  const allowed = await Promise.all(
    [repositoryRoot, tmpdir(), '/tmp'].map((folder) => realpath(folder).catch(ifMissing)),
  );
  if (!allowed.some((folder) => folder && isInside(folder, path))) {
    throw new UsageError(`${label} is outside the repository and the temp folder; copy it into one of them`);
  }
  return readText(path, limit, label);
}

const isInside = (folder: string, path: string) => !/^\.\.(\/|$)/.test(relative(folder, path));
