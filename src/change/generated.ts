// Finds the changed files that the project's `.gitattributes` mark as `linguist-generated`.

import { join } from 'node:path';
import { readAttribute } from '../git/attributes.ts';
import { nulSeparated } from '../git/git.ts';
import type { ScratchRepository } from '../git/scratch.ts';
import { foldersAbove } from '../platform/files.ts';
import { unique } from '../platform/lists.ts';
import type { FileEntry } from './change.ts';

/** Only the trusted commit's attributes count, so that a change cannot mark its own code as generated. */
export async function findGeneratedFiles(
  { git, folder }: ScratchRepository,
  trustedCommit: string | null,
  files: FileEntry[],
): Promise<Set<string>> {
  const paths = files.map(({ path }) => path).filter((path) => !/^\/|(^|\/)\.\.(\/|$)|[\n\0]/.test(path));
  if (!trustedCommit || paths.length === 0) return new Set();
  const candidates = unique(paths.flatMap(foldersAbove)).map((above) => join(above, '.gitattributes'));
  const input = candidates.map((path) => `${trustedCommit}:${path}\n`).join('');
  const blobs = (await git(['cat-file', '--batch-check=%(objecttype) %(objectname)'], { input })).split('\n');
  const entries = candidates.flatMap((path, index) =>
    blobs[index]?.startsWith('blob ') ? `100644 ${blobs[index]}\t${path}` : [],
  );
  if (entries.length === 0) return new Set();

  // Git reads attributes from an index, and reading all of a large tree into one is slow.
  const env = { GIT_INDEX_FILE: join(folder, 'base-index') };
  await git(['update-index', '-z', '--index-info'], { env, input: nulSeparated(entries) });
  const values = await readAttribute(git, 'linguist-generated', paths, env.GIT_INDEX_FILE);
  return new Set(paths.filter((_, index) => ['set', 'true'].includes(values[index] ?? '')));
}
