// Finds bubblewrap, and builds the command line that isolates a command with it.

import { lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { splitArgs } from '../../platform/args.ts';
import type { Context } from '../../platform/context.ts';
import type { Env } from '../../platform/env.ts';
import { UsageError } from '../../platform/errors.ts';
import { findProgram } from '../../platform/find-program.ts';
import { runProcess } from '../../platform/process.ts';
import { MB } from '../../platform/read-text.ts';

export type Bubblewrap = { path: string; version: string };

/** What is at `path` in the sandbox. */
export type Mount =
  /** A file or folder of the host, read-only. Several folders appear as one. */
  | { path: string; sources: string[] }
  /** An empty folder that can be written to. */
  | { path: string; bytes: number }
  | { path: string; linkTo: string };

// The first release with `--size` and `--disable-userns`. Releases before 0.12 follow a link at a mount point, which
// cannot happen here, because all mounts are made before the first file of the change exists.
const OLDEST_VERSION = '0.8.0';

const isAtLeast = (version: string, oldest: string) => version.localeCompare(oldest, 'en', { numeric: true }) >= 0;

/** Whether a mount can have several sources. */
export const canOverlay = ({ version }: Bubblewrap) => isAtLeast(version, '0.11.0');

export async function findBubblewrap({ env, log, signal }: Context): Promise<Bubblewrap> {
  const found = findProgram('bwrap', env);
  if (!found)
    throw new UsageError(
      'the sandbox needs bubblewrap; install it, as with `apt install bubblewrap`, or set sandbox.image',
    );
  const path = realpathSync(found);
  const { stdout } = await runProcess(path, ['--version'], { cwd: '/', env: {}, log, signal });
  signal?.throwIfAborted();
  const version = /^bubblewrap (\d+(?:\.\d+)+)/.exec(stdout.toString())?.[1];
  if (version && isAtLeast(version, OLDEST_VERSION)) return { path, version };
  throw new UsageError(
    `the sandbox needs bubblewrap ${OLDEST_VERSION} or later, but ${found} is ${version ?? 'of no known version'}; upgrade it`,
  );
}

const ISOLATION = splitArgs(
  '--unshare-user --unshare-pid --unshare-net --unshare-ipc --unshare-uts --unshare-cgroup-try --disable-userns --cap-drop ALL --die-with-parent --new-session --hostname localhost --clearenv',
);

const SYSTEM_PATHS = splitArgs('/usr /bin /sbin /lib /lib32 /lib64 /etc/alternatives /etc/ld.so.cache');

export const SYSTEM_PATH = '/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin';

/** Whether every sandbox can read this path. */
export const isSystemPath = (path: string) => SYSTEM_PATHS.some((system) => `${path}/`.startsWith(`${system}/`));

export type Layout = { mounts: Mount[]; cwd: string; env: Env };

/** The arguments that come before the command. */
export function bubblewrapArgs({ mounts, cwd, env }: Layout): string[] {
  // A mount hides what was mounted below it before, so outer folders go first.
  const outerFirst = mounts.toSorted((a, b) => a.path.length - b.path.length);
  return [
    ...ISOLATION,
    ...SYSTEM_PATHS.flatMap(systemMount).flatMap(mountArgs),
    ...splitArgs(`--proc /proc --dev /dev --size ${64 * MB} --tmpfs /dev/shm`),
    ...outerFirst.flatMap(mountArgs),
    // These two are in memory and have no size limit.
    ...splitArgs('--remount-ro /dev --remount-ro /'),
    ...Object.entries(env).flatMap(([name, value = '']) => ['--setenv', name, value]),
    '--chdir',
    cwd,
    '--',
  ];
}

function mountArgs(mount: Mount): string[] {
  if ('bytes' in mount) return ['--size', `${mount.bytes}`, '--tmpfs', mount.path];
  if ('linkTo' in mount) return ['--symlink', mount.linkTo, mount.path];
  if (mount.sources.length === 1) return ['--ro-bind', ...mount.sources, mount.path];
  return [...mount.sources.flatMap((source) => ['--overlay-src', source]), '--ro-overlay', mount.path];
}

function systemMount(path: string): Mount[] {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats) return [];
  return [stats.isSymbolicLink() ? { path, linkTo: readlinkSync(path) } : { path, sources: [path] }];
}
