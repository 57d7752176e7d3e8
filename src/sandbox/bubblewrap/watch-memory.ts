// Watches the memory that the processes in the sandbox use together.

import { readdirSync, readFileSync } from 'node:fs';
import { groupBy, sum } from '../../platform/lists.ts';
import { KB } from '../../platform/read-text.ts';

const WATCH_INTERVAL_MS = 200;

/**
 * Calls `onExcess` if a process and its descendants hold more than `maxBytes`, and returns the function that ends the
 * watch. The kernel limits a set of processes only through a cgroup, which most users may not create.
 */
export function watchMemory(pid: number, maxBytes: number, onExcess: () => void): () => void {
  const timer = setInterval(() => {
    if (sum(withDescendants(pid).map(bytesHeldBy)) > maxBytes) onExcess();
  }, WATCH_INTERVAL_MS);
  return () => clearInterval(timer);
}

/** The sandbox's first process adopts every orphan, so a process cannot leave this list. */
function withDescendants(root: number): string[] {
  const pids = readdirSync('/proc').filter((name) => /^\d+$/.test(name));
  // A process chooses its own name, which `stat` puts in brackets, so the fields are counted from the last bracket.
  const parentOf = (pid: string) => readProcessFile(pid, 'stat').split(')').at(-1)?.split(' ')[2];
  const children = groupBy(pids, parentOf);
  const found = new Set([`${root}`]);
  for (const pid of found) for (const child of children.get(pid) ?? []) found.add(child);
  return [...found];
}

/** Pages of files on disk are left out, because the kernel can drop them. */
function bytesHeldBy(pid: string): number {
  const sizes = readProcessFile(pid, 'status').matchAll(/^(?:RssAnon|RssShmem|VmSwap):\s+(\d+) kB$/gm);
  return sum(Array.from(sizes, ([, size]) => Number(size) * KB));
}

function readProcessFile(pid: string, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'latin1');
  } catch {
    // The process has ended since it was listed.
    return '';
  }
}
