// The sandbox on Linux. A command runs under bubblewrap, with the user's dependencies and toolchains read-only.

import { realpath } from 'node:fs/promises';
import { type Copy, DEFAULT_PATH, type Engine, type EngineOptions } from '../engine.ts';
import { type Command, launch } from '../launch.ts';
import { canOverlay, findBubblewrap, isSystemPath, SYSTEM_PATH } from './command-line.ts';
import { findDependencies } from './dependencies.ts';
import { ARCHIVE, layOut } from './layout.ts';
import { makeEmptyCaches, writeEtcFiles } from './stand-ins.ts';
import { findToolchains, interpreterOf, type Toolchain } from './toolchains.ts';
import { launcher } from './unprivileged.ts';
import { watchMemory } from './watch-memory.ts';

export async function openBubblewrap(
  userCheckout: string | undefined,
  { folder, userPaths, limits, context }: EngineOptions,
): Promise<Engine> {
  const bubblewrap = await findBubblewrap(context);
  // A checkout such as /usr/src/app would show through the system's folders while the copy is elsewhere.
  const covered = userCheckout && isSystemPath(userCheckout) ? [{ path: userCheckout, bytes: 1 }] : [];
  const mounts = [...(await writeEtcFiles(folder)), ...covered];
  const emptyCaches = canOverlay(bubblewrap) ? await makeEmptyCaches(folder) : undefined;
  // A limit on address space would stop WebAssembly, which reserves far more than it uses, so `--data` is limited.
  const prepare = `system() { PATH=${SYSTEM_PATH} "$@"; }
echo 1000 > /proc/self/oom_score_adj
system tar -xf ${ARCHIVE} || exit
system prlimit --pid $$ --data=${limits.memoryBytes} --nproc=${limits.processes} --fsize=${limits.diskBytes} --core=0 || exit`;
  let installed: Promise<Toolchain[]> | undefined;

  async function run(copy: Copy, command: Command) {
    const checkout = copy.checkout && (await realpath(copy.checkout));
    const dependencies = checkout ? await findDependencies(checkout, copy.files, context) : [];
    const toolchains = [
      // The self-test has no files, and needs no toolchain.
      ...(copy.files.length > 0 ? await (installed ??= findToolchains(context)) : []),
      ...dependencies.flatMap(({ programs }) => interpreterOf(programs, context.env)),
    ];
    const surroundings = { mounts, toolchains, dependencies, emptyCaches, userPaths };
    const layout = layOut({ ...copy, path: checkout ?? DEFAULT_PATH }, surroundings, limits);
    const watch = (pid: number, onExcess: () => void) => watchMemory(pid, limits.memoryBytes, onExcess);
    // `--clearenv` is not enough: bubblewrap's own environment can be read in the sandbox, from /proc/1/environ.
    return launch(
      { argv: [...launcher(bubblewrap, layout), '/bin/sh'], env: {}, prepare, watch },
      command,
      limits,
      context,
    );
  }
  return { name: `bubblewrap ${bubblewrap.version}`, run, leakedVariable: '.', advice: { unsafe: UNSAFE, broken } };
}

const UNSAFE = 'check that `bwrap` on PATH is bubblewrap itself, and that sandbox.mounts does not hold the temp folder';

function broken(output: string): string {
  if (/RTM_NEWADDR|setting up uid map/.test(output)) {
    return 'if AppArmor restricts user namespaces, as on Ubuntu 24.04, have an administrator install apparmor-profiles and load bwrap-userns-restrict';
  }
  if (/namespace|unshare|mount.*proc|Operation not permitted/i.test(output)) {
    return "it needs user namespaces and its own /proc, which a container with Docker's defaults forbids; run it outside the container, or allow those";
  }
  return 'it needs tar, grep and util-linux in /usr/bin';
}
