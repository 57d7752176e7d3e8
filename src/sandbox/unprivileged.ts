// Builds the command that starts bubblewrap, as the user `nobody` if we are root. Even without capabilities, root is
// exempt from the limit on processes, and owns the host's files in /dev and /proc.

import { type Bubblewrap, bubblewrapArgs, isSystemPath, type Layout, SYSTEM_PATH } from './bubblewrap.ts';

const NOBODY = 65534;

const isRoot = () => process.getuid?.() === 0;

/** The user and the group that a command in the sandbox has. */
export const sandboxIds = () =>
  isRoot() ? { uid: NOBODY, gid: NOBODY } : { uid: process.getuid?.(), gid: process.getgid?.() };

// `nobody` may not enter folders such as /root, so what is needed from them is first mounted where it can be reached.
// Only this process sees those mounts. They cover /sys, which exists everywhere and holds nothing that we need.
const REACHABLE = '/sys';
const BECOME_NOBODY = `set -e
export PATH=${SYSTEM_PATH}
mount -n -t tmpfs -o mode=755 tmpfs ${REACHABLE}
count=0
while [ "$1" != -- ]; do
  if [ -d "$1" ]; then mkdir ${REACHABLE}/$count; else : > ${REACHABLE}/$count; fi
  mount -n --rbind "$1" ${REACHABLE}/$count
  count=$((count + 1))
  shift
done
shift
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
  return [...inOwnMounts, '/bin/sh', '-c', BECOME_NOBODY, 'sh', ...sources, '--', ...command];
}
