import { realpathSync } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import type { Env } from '../../backends/backend.ts';
import { UsageError } from '../platform/errors.ts';
import { unique } from '../platform/lists.ts';
import { firstLine } from '../platform/text.ts';
import { configEnv, type Git, gitIn, outsideHooks } from './git.ts';

/** The user's repository, which a review only reads. */
export type Repository = {
  root: string;
  commonDir: string;
  objects: string;
  objectFormat: string;
  index: string;
  shallow: boolean;
  /** Null before the first commit. */
  head: string | null;
  git: Git;
  /** The names of the filters that the user has set up, and the variables that turn them off. */
  filters(): Promise<{ names: string[]; off: Env }>;
};

export async function findRepository(
  folder: string,
  callerEnv: Env,
  signal?: AbortSignal,
): Promise<Repository | undefined> {
  const env = outsideHooks(callerEnv);
  const questions =
    '--show-toplevel --git-common-dir --git-dir --git-path objects --show-object-format --is-shallow-repository';
  const { stdout, stderr } = await gitIn({ cwd: folder, env, signal }).attempt(
    `rev-parse --path-format=absolute ${questions} --verify --quiet HEAD`.split(' '),
  );
  const [root, commonDir = '', gitDir = '', objects = '', objectFormat = '', shallow, head] = stdout
    .toString()
    .split('\n');
  if (root?.startsWith('--')) throw new UsageError('this git is too old; install 2.32 or later');
  if (!root) {
    if (/not a git repository|must be run in a work tree/.test(stderr)) return undefined;
    throw new UsageError(`git cannot open ${folder}: ${firstLine(stderr)}`);
  }

  const git = gitIn({ cwd: root, env, signal });
  let filters: ReturnType<Repository['filters']> | undefined;
  return {
    root,
    commonDir,
    objects,
    objectFormat,
    git,
    index: indexOf(root, gitDir, callerEnv),
    shallow: shallow === 'true',
    head: head || null,
    filters: () => (filters ??= readFilters(git, env)),
  };
}

export async function folderAt(path: string): Promise<string> {
  const stats = await stat(path).catch(() => undefined);
  if (!stats?.isDirectory()) throw new UsageError(`--repo-dir ${path} is not a folder`);
  return realpath(path);
}

export function requireRepository(repository: Repository | undefined, folder: string): Repository {
  if (repository) return repository;
  throw new UsageError(
    `${folder} is not in a git work tree; pass --repo-dir, or review a patch with --target diff:PATH`,
  );
}

/** During `git commit -a`, what is about to be committed is in a temporary index that only the hook is told of. */
function indexOf(root: string, gitDir: string, { GIT_INDEX_FILE }: Env): string {
  const named = resolve(root, GIT_INDEX_FILE ?? '.');
  try {
    if (GIT_INDEX_FILE && realpathSync(dirname(named)) === realpathSync(gitDir)) return named;
  } catch {
    // It is some other repository's.
  }
  return join(gitDir, 'index');
}

async function readFilters(git: Git, env: Env) {
  const keys = (await git.maybe(['config', '--name-only', '--get-regexp', String.raw`^filter\..*\.`])) ?? '';
  const names = unique(Array.from(keys.matchAll(/^filter\.(.*)\.\w+$/gm), ([, name = '']) => name));
  const off = names.flatMap((name): [string, string][] => [
    [`filter.${name}.clean`, ''],
    [`filter.${name}.process`, ''],
    [`filter.${name}.required`, 'false'],
  ]);
  return { names, off: configEnv([...off, ['core.splitIndex', 'false'], ['core.safecrlf', 'false']], env) };
}
