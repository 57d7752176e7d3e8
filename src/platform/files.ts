// Small helpers for files and paths.

import { readlinkSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, isAbsolute, join, relative, resolve } from 'node:path';

/** The content of some files, by path. */
export type Files = Record<string, string>;

/** Writes each file under `folder`, and makes the folders that it needs. */
export async function writeFiles(folder: string, files: Record<string, string | Buffer>): Promise<void> {
  for (const [name, content] of Object.entries(files)) {
    const path = resolve(folder, name);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, content);
  }
}

/** Whether `path` is `folder` or lies under it. Links are not resolved. */
export const isInside = (folder: string, path: string) => !/^\.\.(\/|$)/.test(relative(folder, path));

// The operating system gives up after about this many too.
const MAX_LINKS = 40;

/** Resolves a path one name at a time. Returns every link on the way, and where the path leads, which need not exist. */
export function followLinks(path: string): { links: string[]; target: string } {
  const links: string[] = [];
  const names = path.split('/');
  let target = isAbsolute(path) ? '/' : process.cwd();
  for (let name = names.shift(); name !== undefined && links.length < MAX_LINKS; name = names.shift()) {
    const next = join(target, name);
    const pointsTo = readLink(next);
    if (pointsTo === undefined) {
      target = next;
      continue;
    }
    links.push(next);
    names.unshift(...pointsTo.split('/'));
    if (isAbsolute(pointsTo)) target = '/';
  }
  return { links, target };
}

function readLink(path: string): string | undefined {
  try {
    return readlinkSync(path);
  } catch {
    return undefined;
  }
}

/** The folders that hold a path, from the nearest up to `.` or `/`. */
export function foldersAbove(path: string): string[] {
  const folders: string[] = [];
  for (let inner = path; dirname(inner) !== inner; inner = dirname(inner)) folders.push(dirname(inner));
  return folders;
}

/** Whether a path from a patch names a place inside a work tree, and outside its `.git`. */
export const staysInTree = (path: string) => !isAbsolute(path) && !/(^|\/)(\.\.?|\.git|)(\/|$)|\0/i.test(path);
