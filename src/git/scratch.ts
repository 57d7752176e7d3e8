import { mkdir } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Env } from '../../backends/backend.ts';
import { messageOf, UsageError } from '../platform/errors.ts';
import { withTempFolder, writeFiles } from '../platform/temp-folder.ts';
import { type Git, gitIn, without } from './git.ts';
import type { Repository } from './repository.ts';

/** One run's private folder. See docs/security.md for why reviewers work here and never in the user's checkout. */
export type Workspace = {
  folder: string;
  /** Every reviewer's working directory, and in it the tree under review. */
  cwd: string;
  checkout: string;
  /** A scratch repository that knows none of the user's settings. */
  git: Git;
  gitDir: string;
  objects: string;
  borrowObjects(repository: Repository | undefined): Promise<void>;
};

// This file outranks every other source of attributes.
const ATTRIBUTES = '* -text -eol -filter -ident -working-tree-encoding !diff\n';

export function withWorkspace<T>(
  env: Env,
  signal: AbortSignal | undefined,
  work: (workspace: Workspace) => Promise<T>,
): Promise<T> {
  return withTempFolder(env.TMPDIR || tmpdir(), async (folder) => {
    const [gitDir, cwd, checkout] = [join(folder, 'git'), join(folder, 'ws'), join(folder, 'ws/checkout')];
    await writeFiles(gitDir, {
      HEAD: 'ref: refs/heads/none\n',
      'info/attributes': ATTRIBUTES,
      'objects/info/alternates': '',
    });
    await Promise.all([join(gitDir, 'refs'), checkout].map((path) => mkdir(path, { recursive: true })));

    const gitEnv = {
      GIT_DIR: gitDir,
      GIT_WORK_TREE: checkout,
      GIT_CONFIG_GLOBAL: '/dev/null',
      GIT_CONFIG_NOSYSTEM: '1',
    };
    return work({
      folder,
      cwd,
      checkout,
      gitDir,
      objects: join(gitDir, 'objects'),
      git: gitIn({
        cwd: checkout,
        env: {
          ...without(env, /^GIT_(?!EXEC_PATH)/),
          ...gitEnv,
        },
        signal,
      }),
      async borrowObjects(repository) {
        if (!repository) return;
        const config = `[core]\nrepositoryFormatVersion = 1\n[extensions]\nobjectFormat = ${repository.objectFormat}\n`;
        await writeFiles(gitDir, {
          config,
          'objects/info/alternates': `${repository.objects}\n`,
        });
      },
    });
  });
}

/** For `.catch()`. Having git fetch what is missing would write to the user's repository. */
export function explainMissingObjects(error: unknown): never {
  if (!/unable to read|bad (tree )?object|could not (read|fetch)/i.test(messageOf(error))) throw error;
  throw new UsageError(
    `this clone lacks files that the review needs, as a partial (blobless) clone does; run \`git fetch --refetch --no-filter\` (${messageOf(error)})`,
  );
}
