// Makes private temp folders that are removed when the command ends, and removes those that killed runs left behind.

import { lstat, mkdtemp, readdir, realpath, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Context } from './context.ts';
import { systemTempFolder } from './env.ts';
import { errorCode, messageOf, UsageError } from './errors.ts';
import type { Logger } from './log.ts';
import { runProcess } from './process.ts';
import { startWatchdog, watchFolder } from './watchdog.ts';

const FOLDER_NAME = /^adversarial-review-(\d+)-\w{6}$/;

export async function createTempFolder(context: Context, parent = systemTempFolder(context.env)): Promise<string> {
  const created = await mkdtemp(join(parent, `adversarial-review-${process.pid}-`)).catch((error: unknown) => {
    const cause = errorCode(error) ?? messageOf(error);
    throw new UsageError(`cannot make a folder in ${parent} (${cause}); set TMPDIR to a writable one`);
  });
  const folder = await realpath(created);
  startWatchdog(context.log);
  watchFolder(folder);
  const removingAbandoned = removeAbandoned(parent, context.log);
  context.addCleanup(() => Promise.all([remove(folder, context.log), removingAbandoned]));
  return folder;
}

/** A folder is left behind when a run and its watchdog are both killed. */
async function removeAbandoned(parent: string, log: Logger): Promise<void> {
  for (const name of await readdir(parent).catch(() => [])) {
    const pid = Number(FOLDER_NAME.exec(name)?.[1]);
    if (!pid || isAlive(pid)) continue;
    const stats = await lstat(join(parent, name)).catch(() => undefined);
    if (stats?.isDirectory() && stats.uid === process.getuid?.()) await remove(join(parent, name), log);
  }
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) !== 'ESRCH';
  }
}

// Only a folder that was made read-only needs more than `fs.rm`.
const remove = (folder: string, log: Logger) =>
  rm(folder, { recursive: true, force: true }).catch(() =>
    runProcess('/bin/sh', ['-c', 'chmod -R u+rwX "$1"; rm -rf -- "$1"', 'sh', folder], {
      cwd: '/',
      env: { PATH: `/usr/bin:/bin:${process.env.PATH}` },
      log,
    }),
  );
