// The sandbox for any system. A command runs in a container of the user's image, through docker or podman. The copy goes
// in on stdin, so the container has no path of the host but those that the user mounts.

import { randomBytes } from 'node:crypto';
import { basename } from 'node:path';
import { splitArgs } from '../platform/args.ts';
import type { Context } from '../platform/context.ts';
import { deadline, MINUTE } from '../platform/deadline.ts';
import type { Env } from '../platform/env.ts';
import { UsageError } from '../platform/errors.ts';
import { findProgram } from '../platform/find-program.ts';
import { runProcess } from '../platform/process.ts';
import { clip, printableLine } from '../platform/text.ts';
import { runIfKilled } from '../platform/watchdog.ts';
import { type Copy, DEFAULT_PATH, type Engine, type EngineOptions, roomFor } from './engine.ts';
import { type Command, launch, OUT_OF_MEMORY } from './launch.ts';
import type { Limits } from './limits.ts';

const CANARY_VARIABLE = 'ADVERSARIAL_REVIEW_CANARY';

// The client gets only what it needs to find its engine, so that no setting of that can pass our variables on.
const CLIENT_VARIABLES =
  /^(PATH|HOME|USER|TMPDIR|SSH_AUTH_SOCK|DBUS_SESSION_BUS_ADDRESS|(XDG|DOCKER|CONTAINERS?)_\w+)$/;

// Both clients pass a proxy from their own config into every container, and its address may hold a password.
const PROXIES = splitArgs('http https ftp all no').flatMap((name) => [`${name}_proxy`, `${name.toUpperCase()}_PROXY`]);

const ISOLATION = [
  ...splitArgs(
    '--rm --interactive --sig-proxy=false --stop-timeout 0 --log-driver none --pull never --network none --ipc private --read-only --cap-drop ALL --security-opt no-new-privileges --user 65534:65534 --hostname localhost --workdir / --entrypoint /bin/sh',
  ),
  ...['HOME=/tmp', 'LANG=C.UTF-8', ...PROXIES.map((name) => `${name}=`)].flatMap((variable) => ['--env', variable]),
];

// The kernel ends one process of a container that is over its memory, which would look like a failed test.
const FINISH = `! grep -qs '^oom_kill [1-9]' /sys/fs/cgroup/memory.events /sys/fs/cgroup/memory/memory.oom_control || echo ${OUT_OF_MEMORY} >&2`;

export async function openContainer(image: string, { userPaths, limits, context }: EngineOptions): Promise<Engine> {
  const own = Object.entries(context.env).filter(([name]) => CLIENT_VARIABLES.test(name));
  const env = { ...Object.fromEntries(own), [CANARY_VARIABLE]: '1' };
  const { client, id } = await findImage(image, env, context);
  const mounts = userPaths.flatMap((path) => {
    if (/[,"\n]/.test(path))
      throw new UsageError(`a container cannot mount ${path}; use a path without commas or quotes`);
    return ['--mount', `type=bind,source=${path},target=${path},readonly`];
  });

  async function run(copy: Copy, command: Command) {
    const name = `adversarial-review-${randomBytes(8).toString('hex')}`;
    const remove = ['rm', '--force', '--volumes', name];
    const start = [client, 'run', '--name', name, ...ISOLATION, ...limitArgs(copy, limits), ...mounts, id];
    const argv = ['/bin/sh', '-c', 'exec "$@" < "$0"', copy.archive, ...start];
    // A container lives on when its client is killed.
    const cancel = runIfKilled([client, ...remove], env);
    const launched = launch(
      { argv, env, prepare: prepareScript(command, limits), finish: FINISH },
      command,
      limits,
      context,
    );
    const { ending } = (await launched.catch(() => undefined)) ?? {};
    if (ending !== 'exited')
      await runProcess(client, remove, { cwd: '/', env, log: context.log, signal: deadline(MINUTE) });
    cancel();
    return launched;
  }
  const advice = {
    unsafe: `check the settings of ${basename(client)}, and that sandbox.mounts does not hold the temp folder`,
    broken: () =>
      `the image needs sh, tar and grep, and ${basename(client)} has to be able to limit memory and processes`,
  };
  return { name: `${basename(client)} with ${image}`, run, leakedVariable: CANARY_VARIABLE, advice };
}

/** The first client that has the image already. Nothing is ever pulled. */
async function findImage(image: string, env: Env, { log, signal }: Context): Promise<{ client: string; id: string }> {
  const clients = ['docker', 'podman'].flatMap((name) => findProgram(name, env) ?? []);
  if (clients.length === 0) throw new UsageError('sandbox.image needs docker or podman on PATH; install one of them');
  const said: string[] = [];
  for (const client of clients) {
    const args = ['image', 'inspect', '--format', '{{.Id}}', image];
    const { exit, stdout, stderr } = await runProcess(client, args, {
      cwd: '/',
      env,
      log,
      signal: deadline(MINUTE, signal),
    });
    signal?.throwIfAborted();
    const id = /^(sha256:)?[0-9a-f]+$/.exec(stdout.toString().trim())?.[0];
    if (exit === 0) return { client, id: id ?? image };
    said.push(`${basename(client)}: ${clip(printableLine(stderr), 200)}`);
  }
  throw new UsageError(
    `the image ${image} is not on this machine, or no engine is running (${said.join('; ')}); start it, and build or pull the image yourself`,
  );
}

function limitArgs(copy: Copy, limits: Limits): string[] {
  const { memoryBytes, processes, diskBytes } = limits;
  // The files of the copy are in memory, and count against the container's limit.
  const memory = memoryBytes + copy.archiveBytes;
  const tmpfs = (path: string, bytes: number) => `--tmpfs ${path}:rw,exec,mode=1777,size=${bytes}`;
  return splitArgs(
    `--memory ${memory} --memory-swap ${memory} --pids-limit ${processes} ${tmpfs('/tmp', diskBytes)} ${tmpfs(DEFAULT_PATH, roomFor(copy, limits))}`,
  );
}

/**
 * `--ulimit` would discard the limits in the user's own settings, so the shell sets ours. The timer ends the container
 * even if we and the process that would remove it are both killed.
 */
const prepareScript = ({ timeoutMs }: Command, { memoryBytes }: Limits) => `cd ${DEFAULT_PATH} && tar -xf - || exit
ulimit -c 0 && ulimit -d ${Math.ceil(memoryBytes / 1024)} || exit
(sleep ${Math.ceil(timeoutMs / 1000) + 10} && kill -9 -1) > /dev/null 2>&1 &
if [ -d /node_modules ]; then PATH=/node_modules/.bin:$PATH; mkdir node_modules 2> /dev/null; fi`;
