// Stages the whole working tree in a copy of the index, as `git add --all` does, and accounts for every path that this
// would pass over in silence.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Omission } from '../../schemas/report.ts';
import { MODE } from '../git/blobs.ts';
import { nulSeparated } from '../git/git.ts';
import type { Repository } from '../git/repository.ts';
import { splitArgs } from '../platform/args.ts';
import type { Env } from '../platform/env.ts';
import { UsageError } from '../platform/errors.ts';
import { unique } from '../platform/lists.ts';
import type { ProcessResult } from '../platform/process.ts';
import { MB } from '../platform/read-text.ts';
import { oneLine } from '../platform/text.ts';
import { findFilteredFiles } from './filtered.ts';

// Without this, glibc gives zlib's buffers back to the system after every file, which takes most of the time of `git add`.
const KEEP_FREED_MEMORY = { MALLOC_TRIM_THRESHOLD_: `${16 * MB}`, MALLOC_MMAP_THRESHOLD_: `${16 * MB}` };

/** Returns the paths whose changes were not staged, and why. `env` names the index, and turns filters off. */
export async function stageWorkingTree(
  repository: Repository,
  env: Env,
  allowedFilters: string[],
): Promise<Map<string, Omission>> {
  const git = (args: string[], input?: string) =>
    repository.git.raw(['-c', 'core.sparseCheckout=false', ...args], { env: { ...KEEP_FREED_MEMORY, ...env }, input });
  const listUnstaged = async () => {
    const { stdout, stderr } = await git(splitArgs('ls-files -z --modified --others --exclude-standard'));
    const closedFolders = Array.from(
      stderr.matchAll(/could not open directory '(.*)\/'/g),
      ([, folder = '']) => folder,
    );
    return { paths: unique(stdout.toString().split('\0').slice(0, -1)), closedFolders };
  };

  const { hidden, hasSubmodules } = await revealFlaggedFiles(repository, git);
  const { paths: touched, closedFolders } = await listUnstaged();
  const withReason = (paths: string[], reason: Omission) => paths.map((path): [string, Omission] => [path, reason]);
  const withheld = new Map([
    ...withReason(
      touched.filter((path) => hidden.has(path)),
      'hidden_edit',
    ),
    ...withReason(await findFilteredFiles(repository, touched, allowedFilters), 'filtered'),
  ]);

  // With this threshold git writes all new files into one pack, which is much faster than a file for each.
  const add = splitArgs(
    '-c core.bigFileThreshold=0 -c pack.compression=0 add --all --ignore-errors --pathspec-from-file=- --pathspec-file-nul',
  );
  const added = await git(add, nulSeparated(['.', ...[...withheld.keys()].map((path) => `:(exclude,literal)${path}`)]));
  if (added.exit !== 0 && added.exit !== 1)
    throw new UsageError(`cannot read the working tree: ${oneLine(added.stderr)}`);
  // Git lists a repository inside this one with a slash at the end.
  const failed = (added.exit === 0 ? [] : (await listUnstaged()).paths).map((path): [string, Omission] =>
    path.endsWith('/') ? [path.slice(0, -1), 'submodule'] : [path, 'unreadable'],
  );
  return new Map([
    ...failed,
    ...withReason(closedFolders, 'unreadable'),
    ...withReason(hasSubmodules ? await findDirtySubmodules(git) : [], 'submodule'),
    ...withheld,
  ]);
}

type IndexGit = (args: string[], input?: string) => Promise<ProcessResult>;

/**
 * Git does not look at a file that is flagged `skip-worktree` or `assume-unchanged`, so the flags are cleared, except
 * where a skipped file is missing. In a sparse checkout its edits are then reviewed. Elsewhere the user set the flag to keep a local edit
 * private, so those paths are returned as `hidden`.
 */
async function revealFlaggedFiles({ root, git: plainGit }: Repository, git: IndexGit) {
  const entries = (await git(splitArgs('ls-files -z -v --stage'))).stdout.toString().split('\0');
  const flagged = (tag: RegExp) =>
    entries.filter((entry) => tag.test(entry)).map((entry) => entry.slice(entry.indexOf('\t') + 1));
  const [skipped, assumed] = [flagged(/^s/i).filter((path) => existsSync(join(root, path))), flagged(/^[a-z]/)];
  if (skipped.length > 0) await git(splitArgs('update-index --no-skip-worktree -z --stdin'), nulSeparated(skipped));
  if (assumed.length > 0) await git(splitArgs('update-index --no-assume-unchanged -z --stdin'), nulSeparated(assumed));
  const sparse =
    skipped.length > 0 && (await plainGit.maybe(splitArgs('config --type=bool core.sparseCheckout'))) === 'true';
  return {
    hidden: new Set(sparse ? assumed : [...assumed, ...skipped]),
    hasSubmodules: entries.some((entry) => entry.startsWith(MODE.submodule, 2)),
  };
}

async function findDirtySubmodules(git: IndexGit): Promise<string[]> {
  const { stdout } = await git(splitArgs('status --porcelain=v2 -z --untracked-files=normal --ignore-submodules=none'));
  return stdout
    .toString()
    .split('\0')
    .flatMap((line) => /^1 .. S.(?:M.|.U) (?:\S+ ){5}(.*)/s.exec(line)?.[1] ?? []);
}
