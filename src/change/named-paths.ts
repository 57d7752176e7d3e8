// The paths of `run PATH...`, which limit a review to some of the changed files.

import { existsSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import type { Warning } from '../../schemas/warning.ts';
import { UsageError } from '../platform/errors.ts';
import { isInside } from '../platform/files.ts';
import { unique } from '../platform/lists.ts';
import type { FileEntry, Sources } from './change.ts';

/** As with git, a path is relative to the current folder. One that names nothing is refused, since it may be a typo. */
export function resolveNamedPaths(
  given: string[],
  { folder, repository }: Sources,
  entries: FileEntry[],
): { paths: string[] | undefined; warnings: Warning[] } {
  const root = repository?.root ?? folder;
  const paths = unique(given.map((path) => relative(root, resolve(folder, path)) || '.'));
  const unchanged = paths.filter(
    (named) => !entries.some(({ path, oldPath }) => [path, oldPath].some((one) => isUnder(named, one))),
  );
  const unknown = unchanged.find((path) => !isInside(root, resolve(root, path)) || !existsSync(resolve(root, path)));
  if (unknown !== undefined) {
    throw new UsageError(
      `"${unknown}" is no file or folder of this change or repository; to choose a change, pass --target`,
    );
  }
  return {
    paths: paths.length > 0 && !paths.includes('.') ? paths : undefined,
    warnings: unchanged.map((path) => ({ code: 'path_unchanged', path })),
  };
}

export const isUnder = (named: string, path: string) => named === '.' || `${path}/`.startsWith(`${named}/`);
