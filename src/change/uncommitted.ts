import { existsSync } from 'node:fs';
import { copyFile, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { attributeOf, nulSeparated } from '../git/git.ts';
import type { Repository } from '../git/repository.ts';
import { ifMissing, UsageError } from '../platform/errors.ts';
import { unique } from '../platform/lists.ts';
import { oneLine, some } from '../platform/text.ts';
import type { Source } from './change.ts';

/** Makes a tree of the index, or of all uncommitted work. New objects go to the scratch repository. */
export async function capture(repository: Repository, { workspace, warnings }: Source, what: 'staged' | 'worktree') {
  const index = join(workspace.folder, 'captured-index');
  await copyIndex(repository, index);
  const env = { ...(await repository.filters()).off, GIT_INDEX_FILE: index, GIT_OBJECT_DIRECTORY: workspace.objects };
  const { git } = repository;
  let withheld: string[] = [];

  if (what === 'worktree') {
    const touched = await git.list(['ls-files', '-z', '--modified', '--others', '--exclude-standard'], { env });
    // With its filter off, such a file would be captured in the clear.
    withheld = await encrypted(repository, unique(touched));
    const input = nulSeparated(['.', ...withheld.map((path) => `:(exclude,literal)${path}`)]);
    const added = await git.attempt(
      [
        '-c',
        'core.sparseCheckout=false',
        'add',
        '--all',
        '--ignore-errors',
        '--pathspec-from-file=-',
        '--pathspec-file-nul',
      ],
      { env, input },
    );
    if (added.exit !== 0 && added.exit !== 1)
      throw new UsageError(`cannot read the working tree: ${oneLine(added.stderr)}`);
    if (existsSync(join(repository.root, '.gitmodules'))) {
      const status = await git.list(
        ['status', '--porcelain=v2', '-z', '--untracked-files=normal', '--ignore-submodules=none'],
        { env },
      );
      const dirty = status.flatMap((line) => /^1 .. S.(?:M.|.U) (?:\S+ ){5}(.*)/s.exec(line)?.[1] ?? []);
      if (dirty.length > 0) warnings.push(`uncommitted work in submodules is left out: ${some(dirty)}`);
    }
    const errors = added.stderr.split('\n').filter((line) => line.startsWith('error: '));
    if (errors.length > 0) warnings.push(`some uncommitted work could not be read and is left out: ${some(errors, 3)}`);
  }

  const written = await git.attempt(['write-tree', '--missing-ok'], { env });
  if (written.stderr.includes('unmerged'))
    throw new UsageError('the index has conflicts; resolve them, or use --target worktree');
  if (written.exit !== 0) throw new UsageError(`cannot read the index: ${oneLine(written.stderr)}`);
  return { tree: written.stdout.toString().trim(), withheld };
}

/** Git tells an edit made just after staging by the index's own time, so the copy keeps it. */
export async function copyIndex({ index }: Repository, copy: string): Promise<void> {
  const times = await stat(index).catch(ifMissing);
  if (!times) return;
  await copyFile(index, copy);
  await utimes(copy, times.atime, times.mtime);
}

export async function hasUncommittedWork(repository: Repository, paths: string[] = []): Promise<boolean> {
  const status = [
    '--literal-pathspecs',
    'status',
    '--porcelain',
    '--no-renames',
    '--untracked-files=normal',
    '--ignore-submodules=dirty',
  ];
  return Boolean(await repository.git.maybe([...status, '--', ...paths], { env: (await repository.filters()).off }));
}

export const ENCRYPTED = 'it is under an encrypting filter; commit it to have the stored form listed';

/**
 * The paths whose filter may encrypt: any but LFS that the user has set up, and any whose name says so. A filter that
 * a change merely names hides nothing.
 */
export async function encrypted(repository: Repository, paths: string[]): Promise<string[]> {
  const { names } = await repository.filters();
  const filters = await attributeOf(repository.git, 'filter', paths);
  return paths.filter((_, index) => {
    const filter = filters[index] ?? '';
    return (names.includes(filter) && filter !== 'lfs') || /crypt|sops/i.test(filter);
  });
}
