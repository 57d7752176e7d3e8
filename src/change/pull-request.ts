// Loads a pull request as a target, by fetching its commits into the scratch repository. We make the diff ourselves,
// because a forge's own diff is cut off for large changes and obeys the change's attributes.

import type { PullRequest } from '../../schemas/report.ts';
import type { PullRequestDetails } from '../forge/forge.ts';
import { type PullRequestFlags, pullRequestName } from '../forge/index.ts';
import { openReported, openTarget } from '../forge/open.ts';
import { configEnv, createGit, withoutHookVariables } from '../git/git.ts';
import type { ScratchRepository } from '../git/scratch.ts';
import { splitArgs } from '../platform/args.ts';
import type { Context } from '../platform/context.ts';
import { messageOf, UsageError } from '../platform/errors.ts';
import { clip, oneLine } from '../platform/text.ts';
import type { ResolvedTarget, Sources } from './change.ts';
import { MAX_COMMITS, readCommitMessages } from './commit-messages.ts';
import { diffTrees } from './diff-trees.ts';

export async function loadPullRequest(
  flags: PullRequestFlags & { reported?: Reported },
  { folder, scratch }: Sources,
  context: Context,
): Promise<ResolvedTarget> {
  const { address, pull } = await openAt(flags, folder, context);
  const { title, body, head, commitCount, remote } = pull;
  // Earlier commits are fetched only for their messages.
  const depth = Math.max(1, Math.min(commitCount ?? MAX_COMMITS, MAX_COMMITS));
  const fetch = (...refspecs: string[]) => fetchCommits(scratch, remote, refspecs, depth, context);

  const base = await pull.findMergeBase();
  const fetchWithBase = (source: string) => fetch(`+${source}:refs/review/head`, `+${base}:refs/review/base`);
  await fetchWithBase(remote.headRef).catch((error: unknown) => {
    // GitLab deletes the ref some time after a merge request is closed, but keeps the commit.
    if (!messageOf(error).includes("couldn't find remote ref")) throw error;
    return fetchWithBase(head);
  });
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
    pull,
    compared: `${pullRequestName(address)} against ${pull.branches.base ?? 'its base'}`,
    isStacked: isStacked(pull),
    trunk: await fetchTrunkIfKnown(scratch, pull, context),
    description: { title, body },
    commitMessages: await readCommitMessages(scratch.git, base, head),
    async diffSince(commit) {
      // After a force push, the forge may no longer know the commit.
      if (!(await pull.descendsFrom(commit).catch(() => false))) return undefined;
      await fetch(`+${commit}:refs/review/since`);
      return diffTrees(scratch, commit, head);
    },
    warnings: [],
  };
}

/** A pull request as a saved review saw it, which may since have been pushed to. */
type Reported = { address: PullRequest; base: string; head: string };

async function openAt(
  { reported, ...flags }: PullRequestFlags & { reported?: Reported },
  cwd: string,
  context: Context,
) {
  if (!reported) return openTarget(flags, cwd, context);
  const { address, base, head } = reported;
  const { pull } = await openReported(address, flags, cwd, context);
  const remote = head === pull.head ? pull.remote : { ...pull.remote, headRef: head };
  return { address, pull: { ...pull, head, remote, findMergeBase: async () => base } };
}

const isStacked = ({ branches: { base, trunk } }: PullRequestDetails) => Boolean(base && trunk && base !== trunk);

/** A pull request into the trunk can do without its tip, and then has the guidelines of its base. */
async function fetchTrunkIfKnown(scratch: ScratchRepository, pull: PullRequestDetails, context: Context) {
  if (isStacked(pull)) return fetchTrunk(scratch, pull, context);
  const { trunk = pull.branches.base } = pull.branches;
  return trunk ? fetchTrunk(scratch, { ...pull, branches: { trunk } }, context).catch(() => undefined) : undefined;
}

/** Returns the commit at the tip of the repository's default branch. */
export async function fetchTrunk(
  scratch: ScratchRepository,
  { branches, remote }: PullRequestDetails,
  context: Context,
): Promise<string> {
  const source = branches.trunk ? `refs/heads/${branches.trunk}` : 'HEAD';
  await fetchCommits(scratch, remote, [`+${source}:refs/review/trunk`], 1, context);
  return scratch.git(['rev-parse', 'refs/review/trunk']);
}

/** This is the one call on the scratch repository that keeps the user's git settings, for proxies and certificates. */
async function fetchCommits(
  scratch: ScratchRepository,
  { url, gitConfig, env: loginEnv }: PullRequestDetails['remote'],
  refspecs: string[],
  depth: number,
  context: Context,
): Promise<void> {
  const userEnv = withoutHookVariables(loginEnv);
  const env = { ...userEnv, ...configEnv(gitConfig, userEnv), GIT_DIR: scratch.gitDir };
  const args = [...splitArgs(`fetch --quiet --no-tags --no-recurse-submodules --depth=${depth} --`), url, ...refspecs];
  const { exit, stderr } = await createGit({ ...context, env, cwd: scratch.folder }).raw(args);
  if (exit !== 0) throw new UsageError(`cannot fetch the pull request: ${clip(oneLine(stderr), 400)}`);
}
