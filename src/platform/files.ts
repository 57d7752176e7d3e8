// Small helpers for files and paths.

import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, relative, resolve } from 'node:path';
import type { Files } from '../../backends/backend.ts';

/** Writes each file under `folder`, and makes the folders that it needs. */
export async function writeFiles(folder: string, files: Files): Promise<void> {
  for (const [name, content] of Object.entries(files)) {
    const path = resolve(folder, name);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, content);
  }
}

/** Whether `path` is `folder` or lies under it. Links are not resolved. */
export const isInside = (folder: string, path: string) => !/^\.\.(\/|$)/.test(relative(folder, path));
