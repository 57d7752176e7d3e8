import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';

// Its input ends when we do, for any reason, SIGKILL included. It then does the cleaning up that we did not get to.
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
let input: Socket | undefined;

/** Start it before the first child, so that there is no moment at which a child lives unwatched for long. */
export function watchdog(): Socket {
  if (input) return input;
  const child = spawn('/bin/sh', ['-c', SCRIPT], { cwd: '/', detached: true, stdio: ['pipe', 'ignore', 'ignore'] });
  child.unref();
  input = (child.stdin as Socket).unref();
  // Without the watchdog we still clean up after ourselves, unless we are killed.
  for (const emitter of [child, input]) emitter.on('error', () => {});
  return input;
}

/** Returns the function that ends the watch. */
export function watchGroup(group: number): () => void {
  const tell = () => watchdog().write(`groups ${[...groups].join(' ')}`.trim().concat('\n'));
  groups.add(group);
  tell();
  return () => {
    groups.delete(group);
    tell();
  };
}

export function watchFolder(folder: string): void {
  if (!folder.includes('\n')) watchdog().write(`${folder}\n`);
}
