// Keeps the plain text of files under an encrypting git filter, such as git-crypt, away from reviewers.

import { readAttribute } from '../git/attributes.ts';
import type { Repository } from '../git/repository.ts';
import type { FileDiff } from './change.ts';

/**
 * The paths whose filter may encrypt: any filter but LFS that the user has set up, and any whose name says so. Other
 * filters do not count, or a change could hide a file by naming one in `.gitattributes`.
 */
export async function findEncryptedFiles(repository: Repository, paths: string[]): Promise<string[]> {
  const { names } = await repository.filters();
  const filters = await readAttribute(repository.git, 'filter', paths);
  return paths.filter((_, index) => {
    const filter = filters[index] ?? '';
    return (names.includes(filter) && filter !== 'lfs') || /crypt|sops/i.test(filter);
  });
}

/** These paths stay in the list of files, with none of their content. */
export function withholdEncrypted(files: FileDiff[], paths: string[]): FileDiff[] {
  const withheld = new Set(paths);
  const empty = { status: 'modified', binary: false, added: 0, removed: 0, withheld: 'encrypted' } as const;
  return [
    ...files.filter(({ path }) => !withheld.has(path)),
    ...paths.map((path) => ({ ...empty, path, oldPath: path, modes: [], hunks: [] })),
  ];
}
