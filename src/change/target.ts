// Reads the `--target` flag, and calls the loader for that kind of target.

import { isPullRequestTarget, type PullRequestFlags } from '../forge/index.ts';
import { requireRepository } from '../git/repository.ts';
import { shareObjects } from '../git/scratch.ts';
import type { Context } from '../platform/context.ts';
import { UsageError } from '../platform/errors.ts';
import { DIFF_LIMIT } from '../platform/run-tool.ts';
import type { ResolvedTarget, Sources } from './change.ts';
import { loadBranch, loadCommit, loadRange } from './commits.ts';
import { readInputFile } from './input-file.ts';
import { loadUncommitted } from './uncommitted.ts';

export type TargetOptions = PullRequestFlags & {
  /** The text of a patch to review, in place of a target. */
  diff?: string;
  base?: string;
};

export const targetName = ({ target, diff }: TargetOptions) => target ?? (diff === undefined ? 'branch' : 'diff:-');

export async function resolveTarget(
  options: TargetOptions & { allowedFilters: string[] },
  sources: Sources,
  context: Context,
): Promise<ResolvedTarget> {
  const { folder, repository, scratch } = sources;
  const { diff, base, allowedFilters } = options;
  const target = targetName(options);
  if ((target === 'diff:-') !== (diff !== undefined)) {
    throw new UsageError('give either `diff` with the text of a patch, or a `target` other than diff:-, but not both');
  }
  // Callers of Magpie's tool may pass --base with a patch or a pull request, so there it is only a warning.
  const ignoringBase = (resolved: ResolvedTarget): ResolvedTarget =>
    base === undefined ? resolved : { ...resolved, warnings: [...resolved.warnings, { code: 'base_ignored' }] };
  if (isPullRequestTarget(target)) {
    return ignoringBase(await (await import('./pull-request.ts')).loadPullRequest(options, sources, context));
  }

  // A pull request does without these objects. Git would take a shallow or blobless clone's commits for complete, and
  // its fetch would leave out what they lack.
  if (repository) await shareObjects(repository, scratch);
  const loadPatch = async (text: string) =>
    ignoringBase(await (await import('./patch.ts')).loadPatch(text, sources, allowedFilters));
  if (diff !== undefined) return loadPatch(diff);
  const inGit = () => requireRepository(repository, folder);
  if (target === 'branch') return loadBranch(inGit(), scratch, base);
  if (target === 'worktree' || target === 'staged') return loadUncommitted(inGit(), scratch, target, options);

  const [, kind, rest = ''] = /^(\w+):(.+)$/s.exec(target) ?? [];
  const range = /^(.*?)\.{2,3}(.*)$/.exec(rest);
  if ((kind === 'commit' || kind === 'range') && base !== undefined) {
    throw new UsageError(
      `--base cannot be used with ${kind}:; to compare two commits, use --target range:${base}..REV`,
    );
  }
  if (kind === 'commit') return loadCommit(inGit(), scratch, rest);
  if (kind === 'range' && range) return loadRange(inGit(), scratch, range[1] || 'HEAD', range[2] || 'HEAD');
  if (kind === 'diff') {
    const file = { path: rest, label: 'the patch', limit: DIFF_LIMIT };
    return loadPatch(await readInputFile(file, repository?.root ?? folder, context.env));
  }
  throw new UsageError(
    `unknown target "${target}"; use branch, worktree, staged, commit:REV, range:A..B, diff:PATH, diff:-, pr:N or a pull request's URL`,
  );
}
