// Writes the file that `--output` names. A change can add a link to the repository, such as `report.json` pointing at
// `~/.bashrc`, so no link that lies in a git work tree is followed.

import { accessSync, constants, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { findRepository } from '../git/repository.ts';
import type { Context } from '../platform/context.ts';
import { errorCode, UsageError } from '../platform/errors.ts';
import { followLinks } from '../platform/files.ts';
import { causeOfFailedWrite, writeWhole } from '../platform/write-whole.ts';

/** Returns where a path leads. It refuses a path that passes through a link in any git work tree. */
export async function refuseRepositoryLinks(path: string, context: Context): Promise<string> {
  const { links, target } = followLinks(path);
  for (const link of links) {
    if (await findRepository(dirname(link), context)) {
      throw new UsageError(
        `will not write ${path}, because ${link} is a link in a git work tree, which a change may have put there; remove the link, or name the real path`,
      );
    }
  }
  return target;
}

/** Call this before any reviewer is paid too, so that a wrong path does not cost a review. */
export async function checkOutputFile(output: string, context: Context): Promise<{ path: string; isStream: boolean }> {
  const target = await refuseRepositoryLinks(output, context);
  try {
    const stats = statSync(output, { throwIfNoEntry: false });
    if (stats?.isDirectory() || output.endsWith('/'))
      throw new UsageError(`--output ${output} is a folder; name a file`);
    // /dev/stdout may lead to a plain file, which the shell has open and which must not be replaced.
    const isStream = stats !== undefined && (!stats.isFile() || /^\/(dev\/(std|fd\/)|proc\/)/.test(resolve(output)));
    if (stats) accessSync(output, constants.W_OK);
    if (!isStream) accessSync(dirname(target), constants.W_OK);
    return { path: isStream ? output : target, isStream };
  } catch (error) {
    if (error instanceof UsageError) throw error;
    throw new UsageError(`cannot write --output ${output} (${errorCode(error)}); name a file in a writable folder`);
  }
}

/** A file is replaced in one step, so a full disk leaves the old one whole. */
export async function writeOutputFile(output: string, text: string, context: Context): Promise<void> {
  const { path, isStream } = await checkOutputFile(output, context);
  await (isStream ? writeFile : writeWhole)(path, text).catch((error: unknown) => {
    throw new UsageError(`cannot write --output ${output} (${causeOfFailedWrite(error)})`);
  });
}
