// Decides what a command in the sandbox sees: its mounts, its working directory and its variables.

import { lstatSync, readlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isInside } from '../../platform/files.ts';
import { unique } from '../../platform/lists.ts';
import { MB } from '../../platform/read-text.ts';
import { type Copy, roomFor } from '../engine.ts';
import type { Limits } from '../limits.ts';
import { isSystemPath, type Layout, type Mount, SYSTEM_PATH } from './command-line.ts';
import { CACHES, type Dependency, mountablePaths } from './dependencies.ts';
import type { Toolchain } from './toolchains.ts';

/** Where the archive is mounted that is unpacked into the working directory. */
export const ARCHIVE = '/run/copy.tar';

type Surroundings = {
  /** The mounts that are the same for every command. */
  mounts: Mount[];
  toolchains: Toolchain[];
  dependencies: Dependency[];
  /** What `makeEmptyCaches` made. Without it, only the caches that exist already can be written to. */
  emptyCaches: string | undefined;
  /** The user's `sandbox.mounts`. */
  userPaths: string[];
};

const CACHE_BYTES = 256 * MB;

/** The copy's `path` is the checkout's own. An editable install names that, and would otherwise not find the code under test. */
export function layOut(copy: Copy & { path: string }, surroundings: Surroundings, limits: Limits): Layout {
  const { mounts, toolchains, dependencies, emptyCaches, userPaths } = surroundings;
  const canMount = mountablePaths(copy.path, copy.files);
  const readOnly = unique([...toolchains.flatMap(({ paths }) => paths), ...userPaths]).filter(
    (path) => !isInside(copy.path, path) || canMount(path),
  );
  const isTaken = (link: string) =>
    isSystemPath(link) || [copy.path, ...readOnly].some((path) => isInside(path, link) || isInside(link, path));
  const links = unique(toolchains.flatMap((toolchain) => toolchain.links ?? [])).filter((link) => !isTaken(link));
  // A package of a workspace has its own programs, which must not take the place of the project's.
  const atTheTop = dependencies.filter(({ folder }) => dirname(folder) === copy.path);
  const programs = unique([...atTheTop, ...toolchains].flatMap((one) => one.programs));
  return {
    cwd: copy.path,
    mounts: [
      ...mounts,
      ...readOnly.map((path) => ({ path, sources: [path] })),
      ...links.map((path) => ({ path, linkTo: readlinkSync(path) })),
      // The caches share their room, so that a workspace with many packages does not get more.
      ...dependencies.flatMap((one) => dependencyMounts(one, emptyCaches, CACHE_BYTES / dependencies.length)),
      { path: ARCHIVE, sources: [copy.archive] },
      { path: '/tmp', bytes: limits.diskBytes },
      { path: copy.path, bytes: roomFor(copy, limits) },
    ],
    env: {
      ...Object.fromEntries(toolchains.flatMap(({ env }) => Object.entries(env))),
      PATH: [...programs, SYSTEM_PATH].join(':'),
      HOME: '/tmp',
      LANG: 'C.UTF-8',
    },
  };
}

function dependencyMounts({ folder, hasCaches }: Dependency, emptyCaches: string | undefined, room: number): Mount[] {
  if (!hasCaches) return [{ path: folder, sources: [folder] }];
  const caches = CACHES.map((name) => join(folder, name)).filter(
    (path) => emptyCaches !== undefined || lstatSync(path, { throwIfNoEntry: false })?.isDirectory(),
  );
  return [
    { path: folder, sources: emptyCaches ? [folder, emptyCaches] : [folder] },
    ...caches.map((path) => ({ path, bytes: Math.ceil(room / CACHES.length) })),
  ];
}
