// Reads a file that a flag names and whose text will go to the vendors, such as a patch or `--body-file`.

import { realpath } from 'node:fs/promises';
import { resolve } from 'node:path';
import { type Env, homeFolder, systemTempFolder } from '../platform/env.ts';
import { ifMissing, UsageError } from '../platform/errors.ts';
import { isInside } from '../platform/files.ts';
import { readText } from '../platform/read-text.ts';

/**
 * The file has to lie in the repository or a temp folder, so an agent that was talked into naming `~/.ssh/id_rsa` gets
 * an error.
 */
export async function readInputFile(
  file: { path: string; label: string; limit: number },
  repositoryRoot: string,
  env: Env,
): Promise<string> {
  const label = `${file.label} ${file.path}`;
  const path = await realpath(resolve(file.path.replace(/^~(?=\/|$)/, homeFolder(env)))).catch(ifMissing);
  if (!path) throw new UsageError(`cannot read ${label}: no such file`);
  const allowed = await Promise.all(
    [repositoryRoot, systemTempFolder(env), '/tmp'].map((folder) => realpath(folder).catch(ifMissing)),
  );
  if (!allowed.some((folder) => folder && isInside(folder, path))) {
    throw new UsageError(`${label} is outside the repository and the temp folder; copy it into one of them`);
  }
  return readText(path, file.limit, label);
}
