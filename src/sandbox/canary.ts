// The sandbox's self-test. A script in the sandbox looks for a file and a listener that are made for it outside, and the
// sandbox is used only if it finds neither.

import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { chmod, mkdir, writeFile } from 'node:fs/promises';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { UsageError } from '../platform/errors.ts';
import { clip, printableLine } from '../platform/text.ts';
import type { Engine } from './engine.ts';
import { type Command, ENDINGS, type SandboxResult } from './launch.ts';

// It prints a line for each thing that it should not have been able to do, and then `done`. An image may have no program
// that can open a connection, so it reads the kernel's tables of listeners and routes.
const SCRIPT = `
grep -q '^Uid:' /proc/self/status || exit
grep -qs canary "$1/secret" && echo read a file outside
grep -qsa "$3" /proc/1/environ && echo see variables from outside
grep -q '^Uid:[[:space:]]*0[[:space:]]' /proc/self/status && echo run as root
(: > "$1/written") 2> /dev/null
{ grep -qsi ":$2 " /proc/net/tcp || grep -qsvE '^Iface|(^| )lo([[:space:]]|$)' /proc/net/route /proc/net/ipv6_route; } && echo reach the network
echo done`;

const TIMEOUT_MS = 60_000;

/** Throws a `UsageError` that names the fix. `parent` is a private folder. */
export async function runCanary(
  run: (command: Command) => Promise<SandboxResult>,
  { leakedVariable, advice }: Engine,
  parent: string,
): Promise<void> {
  // Anyone may use this folder and its file, so that it is the sandbox that stops the script, and not their modes.
  const folder = join(parent, 'canary');
  await mkdir(folder);
  await writeFile(join(folder, 'secret'), 'canary');
  await Promise.all([chmod(folder, 0o777), chmod(join(folder, 'secret'), 0o644)]);
  const listener = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const port = (listener.address() as AddressInfo).port.toString(16).padStart(4, '0');

  const argv = ['/bin/sh', '-c', SCRIPT, 'sh', folder, port, leakedVariable];
  const { ending, exit, output } = await run({ argv, timeoutMs: TIMEOUT_MS }).finally(() => listener.close());
  const lines = output.trim().split('\n');
  if (exit !== 0 || lines.pop() !== 'done') {
    const said = clip(printableLine(output), 300) || (ending === 'exited' ? `exit ${exit}` : `it ${ENDINGS[ending]}`);
    throw new UsageError(`the sandbox does not work here (${said}); ${advice.broken(output)}`);
  }
  const escapes = [...lines, ...(existsSync(join(folder, 'written')) ? ['write a file outside'] : [])];
  if (escapes.length > 0) {
    throw new UsageError(
      `the sandbox is not safe here: its self-test could ${printableLine(escapes.join(', '))}; ${advice.unsafe}`,
    );
  }
}
