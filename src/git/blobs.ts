// Reads the sizes and the content of git blobs, without holding more of a large one than is needed.

import { UsageError } from '../platform/errors.ts';
import { unique } from '../platform/lists.ts';
import type { ProcessOptions } from '../platform/process.ts';
import { MB } from '../platform/read-text.ts';
import { firstLine } from '../platform/text.ts';
import type { Git } from './git.ts';

export type GitBlob = { id: string; size: number };

/** Git gives the side of a diff that does not exist an id of zeros. */
export const exists = ({ id }: Pick<GitBlob, 'id'>) => /[^0]/.test(id);

/** The file modes of git. */
export const MODE = { file: '100644', executable: '100755', link: '120000', submodule: '160000' };

// Git itself looks at this many bytes to tell text from binary.
const START_BYTES = 8000;
const SMALL_BLOB = MB;

/** An id that is no blob here, such as a submodule's commit, is left out. */
export async function readBlobSizes(git: Git, ids: string[]): Promise<Map<string, number>> {
  const input = unique(ids.filter((id) => exists({ id }))).join('\n');
  const listed = input && (await git(['cat-file', '--buffer', '--batch-check'], { input: `${input}\n` }));
  return new Map(Array.from(listed.matchAll(/^(\w+) blob (\d+)$/gm), ([, id = '', size]) => [id, Number(size)]));
}

export async function readBlob(git: Git, blob: GitBlob, options?: Partial<ProcessOptions>): Promise<Buffer> {
  if (blob.size === 0) return Buffer.alloc(0);
  const { ending, exit, stdout, stderr } = await git.raw(['cat-file', 'blob', blob.id], options);
  if (ending === 'exited' && exit !== 0) throw new UsageError(`git failed: ${firstLine(stderr)}`);
  return stdout;
}

export const readBlobStart = (git: Git, blob: GitBlob) =>
  readBlob(git, blob, { maxBytes: START_BYTES, truncate: true });

/** The first bytes of each blob. Small blobs are read with one command, which prints them whole. */
export async function readBlobStarts(git: Git, blobs: GitBlob[]): Promise<Buffer[]> {
  const isSmall = ({ size }: GitBlob) => size > 0 && size <= SMALL_BLOB;
  const input = blobs
    .filter(isSmall)
    .map(({ id }) => `${id}\n`)
    .join('');
  const printed = input ? (await git.raw(['cat-file', '--batch=%(objectsize)'], { input })).stdout : Buffer.alloc(0);
  const starts: Buffer[] = [];
  let offset = 0;
  for (const blob of blobs) {
    if (!isSmall(blob)) {
      starts.push(await readBlobStart(git, blob));
      continue;
    }
    // Each blob is printed after a line with its size, and is followed by a newline.
    offset += `${blob.size}\n`.length;
    starts.push(printed.subarray(offset, offset + Math.min(blob.size, START_BYTES)));
    offset += blob.size + 1;
  }
  return starts;
}

/** The content of those of these files that a commit has. A link is followed, as long as it stays inside the commit. */
export async function readFilesAt(git: Git, commit: string, paths: string[]): Promise<Map<string, Buffer>> {
  // Git would take a path that starts with dots to be relative to its working directory, and stop.
  const asked = paths.filter((path) => !/^\.\.?\/|[\r\n\0]/.test(path));
  const input = asked.map((path) => `${commit}:${path}\n`).join('');
  const { stdout } = await git.raw(['cat-file', '--batch=%(objecttype) %(objectsize)', '--follow-symlinks'], { input });
  const files = new Map<string, Buffer>();
  let offset = 0;
  for (const path of asked) {
    const start = stdout.indexOf('\n', offset) + 1;
    const [, type, size] = /^(\w+) (\d+)\n$/.exec(stdout.toString('utf8', offset, start)) ?? [];
    if (type === 'blob') files.set(path, stdout.subarray(start, start + Number(size)));
    offset = type ? start + Number(size) + 1 : start;
  }
  return files;
}
