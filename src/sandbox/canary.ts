// The sandbox's self-test. A script in the sandbox tries to reach a file and a listener that are made for it outside, and
// the sandbox is used only if it reaches neither.

import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { chmod, mkdir, writeFile } from 'node:fs/promises';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { UsageError } from '../platform/errors.ts';
import { clip, printableLine } from '../platform/text.ts';
import { type Command, ENDINGS, type SandboxResult } from './launch.ts';

// It prints a line for each thing that it should not have been able to do, and then `done`.
const SCRIPT = `
const fs = require('node:fs');
const [folder, port] = process.argv.slice(1);
const attempt = (what, action) => { try { if (action() !== false) console.log(what); } catch {} };
attempt('read a file outside', () => fs.readFileSync(folder + '/secret'));
attempt('see variables from outside', () => fs.readFileSync('/proc/1/environ').length > 0);
attempt('run as root', () => process.getuid() === 0);
try { fs.writeFileSync(folder + '/written', ''); } catch {}
const socket = require('node:net').connect(Number(port), '127.0.0.1');
socket.on('connect', () => { console.log('reach the network'); socket.destroy(); });
socket.on('error', () => {}).on('close', () => console.log('done'));`;

const TIMEOUT_MS = 30_000;

/** Throws a `UsageError` that names the fix. `run` has to make this Node available, and `parent` is a private folder. */
export async function runCanary(run: (command: Command) => Promise<SandboxResult>, parent: string): Promise<void> {
  // Anyone may use this folder and its file, so that it is the sandbox that stops the script, and not their modes.
  const folder = join(parent, 'canary');
  await mkdir(folder);
  await writeFile(join(folder, 'secret'), 'canary');
  await Promise.all([chmod(folder, 0o777), chmod(join(folder, 'secret'), 0o644)]);
  const listener = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = listener.address() as AddressInfo;

  const argv = [process.execPath, '-e', SCRIPT, folder, `${port}`];
  const { ending, exit, output } = await run({ argv, timeoutMs: TIMEOUT_MS }).finally(() => listener.close());
  const lines = output.trim().split('\n');
  if (exit !== 0 || lines.pop() !== 'done') {
    const said = clip(printableLine(output), 300) || (ending === 'exited' ? `exit ${exit}` : `it ${ENDINGS[ending]}`);
    throw new UsageError(`the sandbox does not work here (${said}); ${adviceFor(output)}`);
  }
  const escapes = [...lines, ...(existsSync(join(folder, 'written')) ? ['write a file outside'] : [])];
  if (escapes.length > 0) {
    throw new UsageError(
      `the sandbox is not safe here: its self-test could ${printableLine(escapes.join(', '))}; check that \`bwrap\` on PATH is bubblewrap itself, and that sandbox.mounts does not hold the temp folder`,
    );
  }
}

function adviceFor(output: string): string {
  if (/RTM_NEWADDR|setting up uid map/.test(output)) {
    return 'if AppArmor restricts user namespaces, as on Ubuntu 24.04, have an administrator install apparmor-profiles and load bwrap-userns-restrict';
  }
  if (/namespace|unshare|mount.*proc|Operation not permitted/i.test(output)) {
    return "it needs user namespaces and its own /proc, which a container with Docker's defaults forbids; run it outside the container, or allow those";
  }
  return 'it needs tar and util-linux in /usr/bin, and any folder that Node loads libraries from under sandbox.mounts';
}
