// Finds the dependencies that the user has installed in a checkout, such as `node_modules`. The change may be checked
// out there, so nothing counts that it could have put in place.

import { existsSync, lstatSync } from 'node:fs';
import { join, relative } from 'node:path';
import { createGit, withoutHookVariables } from '../../git/git.ts';
import type { Context } from '../../platform/context.ts';
import { followLinks } from '../../platform/files.ts';
import { blockedPaths, foldersOf } from '../trees.ts';

/** The folders in `node_modules` that tools have to write to. vitest cannot read its config without the first. */
export const CACHES = ['.vite-temp', '.vite', '.cache'];

// For each name, a file that shows the folder to be what it seems, and the folder of its programs.
export const DEPENDENCY_FOLDERS = [
  { name: 'node_modules', sign: '.', programs: '.bin', hasCaches: true },
  { name: '.venv', sign: 'pyvenv.cfg', programs: 'bin' },
  { name: 'venv', sign: 'pyvenv.cfg', programs: 'bin' },
  { name: 'vendor', sign: '.', programs: 'bin' },
];

/** Both paths are absolute. */
export type Dependency = { folder: string; programs: string; hasCaches: boolean };

/** Looks in every folder of the tree that has these `files`, so a workspace's packages get theirs too. */
export async function findDependencies(checkout: string, files: string[], context: Context): Promise<Dependency[]> {
  const canMount = mountablePaths(checkout, files);
  const found = [...foldersOf(files)]
    .flatMap((parent) => DEPENDENCY_FOLDERS.map((kind) => ({ ...kind, folder: join(checkout, parent, kind.name) })))
    .filter(
      ({ folder, sign }) => existsSync(join(folder, sign)) && canMount(folder) && lstatSync(folder).isDirectory(),
    );
  if (found.length === 0) return [];

  const git = createGit({ ...context, cwd: checkout, env: withoutHookVariables(context.env) });
  const tracked = await git.list(['--literal-pathspecs', 'ls-files', '-z', '--', ...found.map(({ folder }) => folder)]);
  const isUntracked = mountablePaths(checkout, tracked);
  return found
    .filter(({ folder }) => isUntracked(folder))
    .map(({ folder, programs, hasCaches = false }) => ({ folder, programs: join(folder, programs), hasCaches }));
}

/**
 * Returns a test of whether a path in the checkout may be mounted into a copy that has these files. It may not cover any
 * of them, and no link may lead to it, because a link of the change could point at any folder of the user's.
 */
export function mountablePaths(checkout: string, files: string[]): (path: string) => boolean {
  const [isFile, isBlocked] = [new Set(files), blockedPaths(files)];
  return (path) => {
    const inTree = relative(checkout, path) || '.';
    return !isFile.has(inTree) && !isBlocked(inTree) && followLinks(path).links.length === 0;
  };
}
