// Opens the user's git repository, and answers questions about its working tree. A review only ever reads it.

import { copyFile, realpath, stat, utimes } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { quoteForShell, splitArgs } from '../platform/args.ts';
import type { Context } from '../platform/context.ts';
import type { Env } from '../platform/env.ts';
import { ifMissing, UsageError } from '../platform/errors.ts';
import { unique } from '../platform/lists.ts';
import { firstLine } from '../platform/text.ts';
import { configEnv, createGit, type Git, withoutHookVariables } from './git.ts';

export type Repository = {
  root: string;
  /** This worktree's own `.git` folder. */
  gitDir: string;
  /** The `.git` folder that all of its worktrees share. */
  commonDir: string;
  objects: string;
  objectFormat: string;
  /** The path of the index file. */
  index: string;
  shallow: boolean;
  /** Null before the first commit. */
  head: string | null;
  git: Git;
  /** The names of the content filters that the user has set up. */
  filterNames: () => Promise<string[]>;
  env: Env;
};

const QUESTIONS =
  '--show-toplevel --git-common-dir --git-dir --git-path objects --show-object-format --is-shallow-repository';

/** The repository whose working tree holds `folder`, if there is one. */
export async function findRepository(folder: string, context: Context): Promise<Repository | undefined> {
  const env = withoutHookVariables(context.env);
  const { stdout, stderr } = await createGit({ ...context, env, cwd: folder }).raw(
    splitArgs(`rev-parse --path-format=absolute ${QUESTIONS} --verify --quiet HEAD`),
  );
  const answers = stdout.toString().split('\n');
  const [root, commonDir = '', gitDir = '', objects = '', objectFormat = '', shallow, head] = answers;
  if (root?.startsWith('--')) throw new UsageError('this git is too old; install 2.32 or later');
  if (!root) {
    if (/not a git repository|must be run in a work tree/.test(stderr)) return undefined;
    const [, untrusted] = /(?:dubious ownership in repository at|unsafe repository \()\s?'(.*?)'/.exec(stderr) ?? [];
    if (untrusted) {
      throw new UsageError(
        `git does not trust ${untrusted}, because another user owns it; if you do, run \`git config --global --add safe.directory ${quoteForShell(untrusted)}\``,
      );
    }
    throw new UsageError(`git cannot open ${folder}: ${firstLine(stderr)}`);
  }

  const git = createGit({ ...context, env, cwd: root });
  let filterNames: Promise<string[]> | undefined;
  return {
    root,
    gitDir,
    env,
    commonDir,
    objects,
    objectFormat,
    git,
    index: await indexPath(root, gitDir, context.env),
    shallow: shallow === 'true',
    head: head || null,
    filterNames: () => (filterNames ??= readFilterNames(git)),
  };
}

/** The real path of the folder that `--repo-dir` names. */
export async function resolveRepoDir(path = '.'): Promise<string> {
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

export async function hasUncommittedWork(
  repository: Repository,
  untracked: 'normal' | 'no' = 'normal',
): Promise<boolean> {
  const status = splitArgs(`status --porcelain --no-renames --untracked-files=${untracked} --ignore-submodules=dirty`);
  return Boolean(await repository.git.maybe(status, { env: await filtersOff(repository) }));
}

/** The copy keeps the index's modification time, which git needs to notice a file edited just after it was staged. */
export async function copyIndex({ index }: Repository, copy: string): Promise<void> {
  const times = await stat(index).catch(ifMissing);
  if (!times) return;
  await copyFile(index, copy);
  await utimes(copy, times.atime, times.mtime);
}

/**
 * During `git commit -a`, what is about to be committed is in a temporary index, which git names to its hooks in
 * GIT_INDEX_FILE. That variable counts only if it points into this repository.
 */
async function indexPath(root: string, gitDir: string, { GIT_INDEX_FILE }: Env): Promise<string> {
  const named = GIT_INDEX_FILE && resolve(root, GIT_INDEX_FILE);
  const isOurs = named && (await realpath(dirname(named)).catch(() => undefined)) === (await realpath(gitDir));
  return isOurs ? named : join(gitDir, 'index');
}

async function readFilterNames(git: Git): Promise<string[]> {
  const keys = (await git.maybe(['config', '--name-only', '--get-regexp', String.raw`^filter\..*\.`])) ?? '';
  return unique(Array.from(keys.matchAll(/^filter\.(.*)\.\w+$/gm), ([, name = '']) => name));
}

/** The variables with which git reads the working tree without running a filter, other than those in `except`. */
export async function filtersOff({ filterNames, env }: Repository, except: string[] = []): Promise<Env> {
  const off = (await filterNames())
    .filter((name) => !except.includes(name))
    .flatMap((name): [string, string][] => [
      [`filter.${name}.clean`, ''],
      [`filter.${name}.process`, ''],
      [`filter.${name}.required`, 'false'],
    ]);
  return configEnv([...off, ['core.splitIndex', 'false'], ['core.safecrlf', 'false']], env);
}
