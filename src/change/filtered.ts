// Keeps the working copy of a file that is under a git filter away from reviewers. We do not run filters, and one such
// as git-crypt is all that stands between that plain text and a commit.

import type { Omission } from '../../schemas/report.ts';
import { readAttribute } from '../git/attributes.ts';
import type { Repository } from '../git/repository.ts';
import { type DiffSource, unreadEntry } from './change.ts';

/**
 * The paths whose filter may encrypt: any filter but LFS that the user has set up, and any whose name says so. Other
 * filters do not count, or a change could hide a file by naming one in `.gitattributes`.
 */
export async function findFilteredFiles(repository: Repository, paths: string[], allowed: string[]): Promise<string[]> {
  const configured = await repository.filterNames();
  const filters = await readAttribute(repository.git, 'filter', paths);
  return paths.filter((_, index) => {
    const filter = filters[index] ?? '';
    if (configured.includes(filter)) return filter !== 'lfs' && !allowed.includes(filter);
    return /crypt|sops/i.test(filter);
  });
}

/** Lists these paths as unread, in place of whatever the diff has for them. */
export function withUnreadPaths(diff: DiffSource, unread: Map<string, Omission>): DiffSource {
  const others = diff.entries.filter(({ path }) => !unread.has(path));
  // The old path of a rename is gone all the same, and is listed too so that nothing drops out.
  const renamedAway = diff.entries.flatMap(({ path, oldPath, status }) => {
    const reason = status === 'renamed' && unread.get(path);
    return reason ? [[oldPath, reason] as const] : [];
  });
  return {
    ...diff,
    entries: [...others, ...[...unread, ...renamedAway].map(([path, reason]) => unreadEntry(path, reason))],
  };
}
