// A throwaway git repository in a temp folder. Diffs and the snapshot are made there, so that nothing is written to the
// user's repository, and neither their git settings nor the change's attributes apply.

import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Context } from '../platform/context.ts';
import { withoutVariables } from '../platform/env.ts';
import { messageOf, UsageError } from '../platform/errors.ts';
import { writeFiles } from '../platform/files.ts';
import { createTempFolder } from '../platform/temp-folder.ts';
import { configEnv, createGit, type Git } from './git.ts';
import type { Repository } from './repository.ts';

export type ScratchRepository = {
  /** The private temp folder that holds everything of one review. docs/security.md shows its layout. */
  folder: string;
  gitDir: string;
  objects: string;
  /** The work tree, which is empty until the snapshot is taken. */
  checkout: string;
  /** Whether the disk takes names that differ only in letter case for one name, as on most Macs. */
  ignoresCase: boolean;
  git: Git;
};

// Git's built-in diff drivers, which find the function that a hunk is in. Other files get git's general rule.
const DIFF_DRIVERS = {
  bash: 'sh bash zsh',
  cpp: 'c cc cpp cxx h hh hpp',
  csharp: 'cs',
  css: 'css scss',
  dts: 'dts dtsi',
  elixir: 'ex exs',
  fortran: 'f90 f95',
  golang: 'go',
  html: 'html htm',
  java: 'java',
  kotlin: 'kt kts',
  markdown: 'md',
  objc: 'm mm',
  perl: 'pl pm',
  php: 'php',
  python: 'py pyi',
  ruby: 'rb rake',
  rust: 'rs',
  tex: 'tex',
};

// `info/attributes` outranks every other source of attributes.
const ATTRIBUTES = [
  '* -text -eol -filter -ident -working-tree-encoding !diff\n',
  ...Object.entries(DIFF_DRIVERS).flatMap(([driver, extensions]) =>
    extensions.split(' ').map((extension) => `*.${extension} diff=${driver}\n`),
  ),
].join('');

export async function createScratchRepository(context: Context): Promise<ScratchRepository> {
  const folder = await createTempFolder(context);
  const gitDir = join(folder, 'git');
  const checkout = join(folder, 'ws/checkout');
  await writeFiles(gitDir, {
    HEAD: 'ref: refs/heads/none\n',
    'info/attributes': ATTRIBUTES,
    'objects/info/alternates': '',
  });
  // If the temp folder lies inside the user's repository, this keeps our files out of their change.
  await writeFiles(folder, { '.gitignore': '/*\n' });
  await Promise.all([join(gitDir, 'refs'), checkout].map((path) => mkdir(path, { recursive: true })));

  // `git init` makes the same test. Without the setting, `Docs/a` beside `docs/b` would look like an altered snapshot.
  const ignoresCase = existsSync(join(gitDir, 'head'));
  const env = {
    ...withoutVariables(context.env, /^GIT_(?!EXEC_PATH)/),
    ...configEnv([['core.ignoreCase', `${ignoresCase}`]]),
    GIT_DIR: gitDir,
    GIT_WORK_TREE: checkout,
    GIT_CONFIG_GLOBAL: '/dev/null',
    GIT_CONFIG_NOSYSTEM: '1',
  };
  const git = createGit({ ...context, env, cwd: checkout });
  return { folder, gitDir, objects: join(gitDir, 'objects'), checkout, ignoresCase, git };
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
    `this clone lacks files that the review needs, as a partial (blobless) clone does; run \`git fetch --refetch --no-filter\`, or with a git older than 2.36 clone again without --filter (${messageOf(error)})`,
  );
}
