// Loads the targets that hold uncommitted work: `staged` and `worktree`. The work becomes a git tree through a copy of
// the index, and new objects go to the scratch repository, so the user's repository is not written to.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { splitArgs } from '../../backends/args.ts';
import type { Env } from '../../backends/backend.ts';
import type { Warning } from '../../schemas/warning.ts';
import { nulSeparated } from '../git/git.ts';
import { copyIndex, type Repository } from '../git/repository.ts';
import { forkPoint } from '../git/revisions.ts';
import type { ScratchRepository } from '../git/scratch.ts';
import { UsageError } from '../platform/errors.ts';
import { unique } from '../platform/lists.ts';
import { oneLine } from '../platform/text.ts';
import type { ResolvedTarget } from './change.ts';
import { diffTrees } from './diff-trees.ts';
import { findEncryptedFiles, withholdEncrypted } from './encrypted.ts';

export async function loadUncommitted(
  repository: Repository,
  scratch: ScratchRepository,
  target: 'staged' | 'worktree',
  baseFlag: string | undefined,
): Promise<ResolvedTarget> {
  const { head, git } = repository;
  const againstHead = target === 'staged' || (!head && baseFlag === undefined);
  const base = againstHead ? head : await forkPoint(repository, head ?? 'HEAD', baseFlag);

  const index = join(scratch.folder, 'captured-index');
  await copyIndex(repository, index);
  const env = { ...(await repository.filters()).off, GIT_INDEX_FILE: index, GIT_OBJECT_DIRECTORY: scratch.objects };
  const { encrypted = [], warnings = [] } = target === 'worktree' ? await stageEverything(repository, env) : {};

  const written = await git.raw(['write-tree', '--missing-ok'], { env });
  if (written.stderr.includes('unmerged')) {
    throw new UsageError('the index has conflicts; resolve them, or use --target worktree');
  }
  if (written.exit !== 0) throw new UsageError(`cannot read the index: ${oneLine(written.stderr)}`);
  const tree = written.stdout.toString().trim();
  return {
    files: withholdEncrypted(await diffTrees(scratch, base, tree), encrypted),
    base,
    head: null,
    tree,
    warnings,
  };
}

/** Runs `git add --all` on the index that `env` names. */
async function stageEverything(repository: Repository, env: Env) {
  const { git } = repository;
  const touched = await git.list(splitArgs('ls-files -z --modified --others --exclude-standard'), { env });
  // Filters are off, so git would store these files in the clear.
  const encrypted = await findEncryptedFiles(repository, unique(touched));
  const added = await git.raw(
    splitArgs('-c core.sparseCheckout=false add --all --ignore-errors --pathspec-from-file=- --pathspec-file-nul'),
    { env, input: nulSeparated(['.', ...encrypted.map((path) => `:(exclude,literal)${path}`)]) },
  );
  if (added.exit !== 0 && added.exit !== 1) {
    throw new UsageError(`cannot read the working tree: ${oneLine(added.stderr)}`);
  }
  const warnings: Warning[] = [];
  const paths = await findDirtySubmodules(repository, env);
  if (paths.length > 0) warnings.push({ code: 'dirty_submodules', paths });
  const errors = added.stderr.split('\n').filter((line) => line.startsWith('error: '));
  if (errors.length > 0) warnings.push({ code: 'unreadable_work', errors });
  return { encrypted, warnings };
}

async function findDirtySubmodules({ root, git }: Repository, env: Env): Promise<string[]> {
  if (!existsSync(join(root, '.gitmodules'))) return [];
  const args = splitArgs('status --porcelain=v2 -z --untracked-files=normal --ignore-submodules=none');
  return (await git.list(args, { env })).flatMap((line) => /^1 .. S.(?:M.|.U) (?:\S+ ){5}(.*)/s.exec(line)?.[1] ?? []);
}
