// Builds the command that starts bubblewrap, as the user `nobody` if we are root. Even without capabilities, root is
// exempt from the limit on processes, and owns the host's files in /dev and /proc.

import { statSync } from 'node:fs';
import { type Bubblewrap, bubblewrapArgs, isSystemPath, type Layout, SYSTEM_PATH } from './command-line.ts';

const NOBODY = 65534;

const isRoot = () => process.getuid?.() === 0;

/** The user and the group that a command in the sandbox has. */
export const sandboxIds = () =>
  isRoot() ? { uid: NOBODY, gid: NOBODY } : { uid: process.getuid?.(), gid: process.getgid?.() };

// `nobody` may not enter folders such as /root, so what is needed from them is first mounted where it can be reached.
// Only this process sees those mounts. They cover /sys, which exists everywhere and holds nothing that we need.
const REACHABLE = '/sys';

// It gets a table of those mounts, the numbers of the ones that are files, and the command.
const BECOME_NOBODY = `set -e
export PATH=${SYSTEM_PATH}
mount -n -t tmpfs -o mode=755 tmpfs ${REACHABLE}
printf '%s' "$1" > ${REACHABLE}/fstab
for number in $2; do : > ${REACHABLE}/$number; done
mount -n --all --fstab ${REACHABLE}/fstab
shift 2
exec setpriv --reuid=${NOBODY} --regid=${NOBODY} --clear-groups env -i "$@"`;

/** The program and the arguments that come before the command. */
export function launcher(bubblewrap: Bubblewrap, layout: Layout): [string, ...string[]] {
  if (!isRoot()) return [bubblewrap.path, ...bubblewrapArgs(layout)];
  const sources: string[] = [];
  const reachable = (source: string) => (isSystemPath(source) ? source : `${REACHABLE}/${sources.push(source) - 1}`);
  const mounts = layout.mounts.map((mount) =>
    'sources' in mount ? { ...mount, sources: mount.sources.map(reachable) } : mount,
  );
  const command = [reachable(bubblewrap.path), ...bubblewrapArgs({ ...layout, mounts })];
  const inOwnMounts = ['/usr/bin/unshare', '--mount', '--propagation', 'private'] as const;
  const table = sources.map(
    (source, number) => `${forFstab(source)} ${REACHABLE}/${number} none rbind,X-mount.mkdir\n`,
  );
  const files = sources.flatMap((source, number) => (statSync(source).isDirectory() ? [] : number));
  return [...inOwnMounts, '/bin/sh', '-c', BECOME_NOBODY, 'sh', table.join(''), files.join(' '), ...command];
}

/** White space would end a field or a line there, and a path may come from the change. */
const forFstab = (path: string) =>
  path.replace(/\p{ASCII}/gu, (char) =>
    /[\w/.-]/.test(char) ? char : `\\${char.charCodeAt(0).toString(8).padStart(3, '0')}`,
  );
