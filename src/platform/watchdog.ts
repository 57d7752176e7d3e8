// A small shell process that outlives us. If we are killed, it stops our child processes and removes our temp folders.
import { Socket } from 'node:net';
import type { Writable } from 'node:stream';
import { execa } from 'execa';
import type { Env } from './env.ts';
import type { Logger } from './log.ts';

// The loop ends when our end of the pipe closes, which happens however we exit, even on SIGKILL.
const SCRIPT = `
PATH=$PATH:/usr/bin:/bin
while IFS= read -r line; do
  case $line in
    /*/adversarial-review-*) set -- "$@" "$line" ;;
    groups*) groups=\${line#groups} ;;
  esac
done
for group in $groups; do kill -s TERM -- "-$group"; done
[ -z "$groups" ] || sleep 1
for group in $groups; do kill -s KILL -- "-$group"; done
for folder; do [ ! -e "$folder" ] || rm -rf -- "$folder"; done`;

const groups = new Set<number>();
let pipe: Writable | undefined;

/** Call this before starting a child, so that no child runs unwatched. Later calls do nothing. */
export function startWatchdog(log: Logger): void {
  if (pipe) return;
  log.line('start the watchdog: /bin/sh, which runs until we exit');
  const child = execa('/bin/sh', ['-c', SCRIPT], {
    cwd: '/',
    detached: true,
    stdout: 'ignore',
    stderr: 'ignore',
    reject: false,
  });
  child.unref();
  pipe = child.stdin;
  if (pipe instanceof Socket) pipe.unref();
  // If the watchdog fails, we still clean up after ourselves unless we are killed.
  pipe?.on('error', () => {});
}

/** Returns the function that ends the watch. */
export function watchGroup(group: number): () => void {
  const sendGroups = () => pipe?.write(`${['groups', ...groups].join(' ')}\n`);
  groups.add(group);
  sendGroups();
  return () => {
    groups.delete(group);
    sendGroups();
  };
}

export function watchFolder(folder: string): void {
  if (!folder.includes('\n')) pipe?.write(`${folder}\n`);
}

/**
 * Runs a command if we end without having called the function that this returns. It runs again after three seconds,
 * because what it cleans up may not have started yet.
 */
export function runIfKilled(argv: string[], env: Env): () => void {
  const script = 'read -r _ || { "$@"; /bin/sleep 3; exec "$@"; }';
  const options = { cwd: '/', env, extendEnv: false, detached: true, reject: false } as const;
  const child = execa('/bin/sh', ['-c', script, 'sh', ...argv], { ...options, stdout: 'ignore', stderr: 'ignore' });
  return () => void child.stdin.on('error', () => {}).end('\n');
}
