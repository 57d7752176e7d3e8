// Writes a file so that it is either whole or as it was before, whatever happens to the disk or the process.

import { randomBytes } from 'node:crypto';
import { mkdir, open, rename, rm, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { errorCode, ifMissing, messageOf, UsageError } from './errors.ts';
import { followLinks } from './files.ts';

/** Without `mode`, a file that exists keeps its own. A link stays a link, and the file that it leads to is replaced. */
export async function writeWhole(path: string, text: string | Buffer, mode?: number): Promise<void> {
  const { target } = followLinks(path);
  const keptMode = mode ?? (await stat(target).catch(ifMissing))?.mode;
  const temp = `${target}.${randomBytes(4).toString('hex')}.tmp`;
  try {
    const file = await open(temp, 'wx', keptMode);
    try {
      // Unlike `write`, this goes on after a short write, and so meets the error that caused it.
      await file.writeFile(text);
      if (keptMode !== undefined) await file.chmod(keptMode);
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(temp, target);
  } catch (error) {
    await rm(temp, { force: true });
    throw error;
  }
}

/** For a file that the user keeps, such as a config or a hook. It makes the folder, and words a failure. */
export async function writeUserFile(path: string, text: string | Buffer, mode?: number): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeWhole(path, text, mode);
  } catch (error) {
    throw new UsageError(`cannot write ${path} (${causeOfFailedWrite(error)}), so it is as it was`);
  }
}

const CAUSES: Record<string, string> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'the file would be over the size limit',
  EACCES: 'permission denied',
  EROFS: 'the disk is read-only',
};

/** Why a write failed, for an error message. */
export function causeOfFailedWrite(error: unknown): string {
  const code = errorCode(error);
  return code ? [code, CAUSES[code]].filter(Boolean).join(': ') : messageOf(error);
}
