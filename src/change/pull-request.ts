// Loads a pull request as a target, by fetching its commits into the scratch repository. We make the diff ourselves,
// because a forge's own diff is cut off for large changes and obeys the change's attributes.

import { splitArgs } from '../../backends/args.ts';
import type { PullRequest } from '../../schemas/report.ts';
import type { PullRequestDetails } from '../forge/forge.ts';
import { forgeFor } from '../forge/index.ts';
import { configEnv, createGit, withoutHookVariables } from '../git/git.ts';
import type { ScratchRepository } from '../git/scratch.ts';
import type { Context } from '../platform/context.ts';
import { UsageError } from '../platform/errors.ts';
import { clip, oneLine } from '../platform/text.ts';
import type { ResolvedTarget, Sources } from './change.ts';
import { MAX_COMMITS, readCommitMessages } from './commit-messages.ts';
import { diffTrees } from './diff-trees.ts';

export async function loadPullRequest(
  given: PullRequest,
  { folder, scratch }: Sources,
  context: Context,
): Promise<ResolvedTarget> {
  const forge = forgeFor(given.host);
  const { address, title, body, head, baseTip, commitCount, remote } = await forge.readPullRequest(
    given,
    folder,
    context,
  );
  const mergeBaseWith = (commit: string) => forge.findMergeBase(address, [commit, head], context);
  // Earlier commits are fetched only for their messages.
  const depth = Math.max(1, Math.min(commitCount ?? MAX_COMMITS, MAX_COMMITS));
  const fetch = (...refspecs: string[]) => fetchCommits(scratch, remote, refspecs, depth, context);

  const base = await mergeBaseWith(baseTip);
  await fetch(`+${remote.headRef}:refs/review/head`, `+${base}:refs/review/base`);
  if ((await scratch.git(['rev-parse', 'refs/review/head'])) !== head) {
    throw new UsageError(`pull request ${address.number} was pushed to while it was being fetched; run again`);
  }
  if (base === head) {
    throw new UsageError(
      `the base already holds all of pull request ${address.number}; review it with --target range:A..B`,
    );
  }

  return {
    diff: await diffTrees(scratch, base, head),
    base,
    baseIsOnTrunk: true,
    head,
    tree: head,
    pullRequest: address,
    description: { title, body },
    commitMessages: await readCommitMessages(scratch.git, base, head),
    async diffSince(commit) {
      // After a force push, the forge may no longer know the commit.
      if ((await mergeBaseWith(commit).catch(() => undefined)) !== commit) return undefined;
      await fetch(`+${commit}:refs/review/since`);
      return diffTrees(scratch, commit, head);
    },
    warnings: [],
  };
}

/** This is the one call on the scratch repository that keeps the user's git settings, for proxies and certificates. */
async function fetchCommits(
  scratch: ScratchRepository,
  { url, gitConfig }: PullRequestDetails['remote'],
  refspecs: string[],
  depth: number,
  context: Context,
): Promise<void> {
  const userEnv = withoutHookVariables(context.env);
  const env = { ...userEnv, ...configEnv(gitConfig, userEnv), GIT_DIR: scratch.gitDir };
  const args = [...splitArgs(`fetch --quiet --no-tags --no-recurse-submodules --depth=${depth} --`), url, ...refspecs];
  const { exit, stderr } = await createGit({ ...context, env, cwd: scratch.folder }).raw(args);
  if (exit !== 0) throw new UsageError(`cannot fetch the pull request: ${clip(oneLine(stderr), 400)}`);
}
