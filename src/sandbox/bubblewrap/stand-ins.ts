// Makes the files and folders that the sandbox shows in place of the host's. The sandbox may run as another user, so
// their modes do not depend on the umask.

import { chmod, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { writeFiles } from '../../platform/files.ts';
import type { Mount } from './command-line.ts';
import { CACHES } from './dependencies.ts';
import { sandboxIds } from './unprivileged.ts';

/** Test runners need these files of /etc, but the real ones name the user's hosts and accounts. */
export async function writeEtcFiles(folder: string): Promise<Mount[]> {
  const { uid, gid } = sandboxIds();
  const files = {
    hosts: '127.0.0.1 localhost\n::1 localhost\n',
    passwd: `sandbox:x:${uid}:${gid}::/tmp:/bin/sh\n`,
    group: `sandbox:x:${gid}:\n`,
  };
  await writeFiles(folder, files);
  for (const name of Object.keys(files)) await chmod(join(folder, name), 0o644);
  return Object.keys(files).map((name) => ({ path: `/etc/${name}`, sources: [join(folder, name)] }));
}

/** Returns a folder that holds an empty one for each cache. Laid over `node_modules`, it gives each a place to be mounted. */
export async function makeEmptyCaches(parent: string): Promise<string> {
  const folder = join(parent, 'caches');
  for (const name of CACHES) await mkdir(join(folder, name), { recursive: true });
  await chmod(folder, 0o755);
  return folder;
}
