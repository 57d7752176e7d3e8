import { lstat, mkdir, mkdtemp, readdir, realpath, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import type { Files } from '../../backends/backend.ts';
import { codeOf, messageOf, UsageError } from './errors.ts';
import { run } from './process.ts';
import { watchFolder } from './watchdog.ts';

const OURS = /^adversarial-review-(\d+)-\w{6}$/;

/** Lends `work` a private folder under `parent`, and removes it whatever happens. */
export async function withTempFolder<T>(parent: string, work: (folder: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(parent, `adversarial-review-${process.pid}-`)).then(
    (path) => realpath(path),
    (error: unknown) => {
      throw new UsageError(
        `cannot make a folder in ${parent} (${codeOf(error) ?? messageOf(error)}); set TMPDIR to a writable one`,
      );
    },
  );
  watchFolder(folder);
  const sweeping = sweep(parent);
  try {
    return await work(folder);
  } finally {
    await Promise.all([remove(folder), sweeping]);
  }
}

export async function writeFiles(folder: string, files: Files): Promise<void> {
  for (const [name, content] of Object.entries(files)) {
    const path = resolve(folder, name);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, content);
  }
}

/** Removes what runs left behind that were killed along with their watchdog. */
async function sweep(parent: string): Promise<void> {
  for (const name of await readdir(parent).catch(() => [])) {
    const pid = Number(OURS.exec(name)?.[1]);
    if (!pid || isAlive(pid)) continue;
    const stats = await lstat(join(parent, name)).catch(() => undefined);
    if (stats?.isDirectory() && stats.uid === process.getuid?.()) await remove(join(parent, name));
  }
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) !== 'ESRCH';
  }
}

// Several times faster than `fs.rm` on a large tree. The second try is for a reviewer that made a folder read-only.
const remove = (folder: string) =>
  run('/bin/sh', ['-c', 'rm -rf -- "$1" || { chmod -R u+rwX "$1"; rm -rf -- "$1"; }', 'sh', folder], {
    cwd: '/',
    env: { PATH: `/usr/bin:/bin:${process.env.PATH}` },
  });
