// One NUL byte makes git call a file binary, and a script still runs with one in it.

import type { Git } from '../git/git.ts';
import type { FileDiff } from './change.ts';
import { isCode, isKnownBinary } from './kinds.ts';

// Past these, a file of an unknown type stays binary, with a warning.
const MAX_FILES = 50;
const MAX_BYTES = 1_000_000;

/** The files that git calls binary, but that may be text: code by its name, and small files of no known binary type. */
export async function findPossibleText(git: Git, tree: string, files: FileDiff[]): Promise<FileDiff[]> {
  const binaries = files.filter(({ binary, path, status }) => binary && status !== 'deleted' && !isKnownBinary(path));
  const unknown = binaries.filter(({ path }) => !isCode(path)).slice(0, MAX_FILES);
  const listed =
    unknown.length > 0
      ? await git.list(['--literal-pathspecs', 'ls-tree', '-l', '-z', tree, '--', ...unknown.map(({ path }) => path)])
      : [];
  const small = listed.flatMap((entry) => {
    const [, size, path = ''] = /(\d+)\t(.*)/s.exec(entry) ?? [];
    return Number(size) <= MAX_BYTES ? path : [];
  });
  return binaries.filter(({ path }) => isCode(path) || small.includes(path));
}

export function readsAsText({ path, hunks }: FileDiff): boolean {
  const start = hunks
    .flatMap(({ lines }) => lines.slice(0, 200))
    .join('\n')
    .replaceAll('\0', '')
    .slice(0, 8000);
  const noise = start.match(/(?![\n\r\t])[\p{Cc}\uFFFD]/gu)?.length ?? 0;
  return isCode(path) || /^.#!/.test(start) || (/\p{L}{2}/u.test(start) && noise < start.length / 20);
}
