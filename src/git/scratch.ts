// A throwaway git repository in a temp folder. Diffs and the snapshot are made there, so that nothing is written to the
// user's repository, and neither their git settings nor the change's attributes apply.

import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Context } from '../platform/context.ts';
import { withoutVariables } from '../platform/env.ts';
import { messageOf, UsageError } from '../platform/errors.ts';
import { writeFiles } from '../platform/files.ts';
import { createTempFolder } from '../platform/temp-folder.ts';
import { createGit, type Git } from './git.ts';
import type { Repository } from './repository.ts';

export type ScratchRepository = {
  /** The private temp folder that holds everything of one review. docs/security.md shows its layout. */
  folder: string;
  gitDir: string;
  objects: string;
  /** The work tree, which is empty until the snapshot is taken. */
  checkout: string;
  git: Git;
};

// `info/attributes` outranks every other source of attributes.
const ATTRIBUTES = '* -text -eol -filter -ident -working-tree-encoding !diff\n';

export async function createScratchRepository(context: Context): Promise<ScratchRepository> {
  const folder = await createTempFolder(context);
  const gitDir = join(folder, 'git');
  const checkout = join(folder, 'ws/checkout');
  await writeFiles(gitDir, {
    HEAD: 'ref: refs/heads/none\n',
    'info/attributes': ATTRIBUTES,
    'objects/info/alternates': '',
  });
  await Promise.all([join(gitDir, 'refs'), checkout].map((path) => mkdir(path, { recursive: true })));

  const env = {
    ...withoutVariables(context.env, /^GIT_(?!EXEC_PATH)/),
    GIT_DIR: gitDir,
    GIT_WORK_TREE: checkout,
    GIT_CONFIG_GLOBAL: '/dev/null',
    GIT_CONFIG_NOSYSTEM: '1',
  };
  const git = createGit({ ...context, env, cwd: checkout });
  return { folder, gitDir, objects: join(gitDir, 'objects'), checkout, git };
}

/** Lets the scratch repository read the objects of the user's repository, without copying them. */
export const shareObjects = ({ objects, objectFormat }: Repository, { gitDir }: ScratchRepository) =>
  writeFiles(gitDir, {
    config: `[core]\nrepositoryFormatVersion = 1\n[extensions]\nobjectFormat = ${objectFormat}\n`,
    'objects/info/alternates': `${objects}\n`,
  });

/** For `.catch()`. We do not have git fetch what is missing, because that would write to the user's repository. */
export function explainMissingObjects(error: unknown): never {
  if (!/unable to read|bad (tree )?object|could not (read|fetch)/i.test(messageOf(error))) throw error;
  throw new UsageError(
    `this clone lacks files that the review needs, as a partial (blobless) clone does; run \`git fetch --refetch --no-filter\` (${messageOf(error)})`,
  );
}
