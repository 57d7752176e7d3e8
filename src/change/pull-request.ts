import * as z from 'zod';
import type { PullRequest } from '../../schemas/report.ts';
import { type GhPlace, ghGet } from '../forge/github/gh.ts';
import { configEnv, gitIn, outsideHooks } from '../git/git.ts';
import { UsageError } from '../platform/errors.ts';
import { clip, oneLine } from '../platform/text.ts';
import type { Change, Source } from './change.ts';
import { diffTrees } from './parse-diff.ts';

const sha = z.string().regex(/^[0-9a-f]{40,64}$/);
const pullSchema = z.object({
  title: z.string().nullish(),
  body: z.string().nullish(),
  head: z.object({ sha }),
  base: z.object({ sha, repo: z.object({ full_name: z.string(), clone_url: z.string() }) }),
});
const comparisonSchema = z.object({ merge_base_commit: z.object({ sha }) });

/** Undefined for a target that is no pull request. */
export function pullAddress(target: string, repoFlag: string | undefined): PullRequest | undefined {
  const url = /^(?:pr:)?https?:\/\/(?:www\.)?(\w[\w.:-]*)\/(\w[\w.-]*\/[\w.-]+)\/pull\/(\d+)(?:[/?#].*)?$/.exec(target);
  if (url) return { host: url[1] ?? null, repo: url[2] ?? '', number: Number(url[3]) };
  const number = /^pr:#?(\d+)$/.exec(target)?.[1];
  if (!number) return undefined;
  // gh fills these in from the checkout's remotes.
  if (repoFlag === undefined) return { host: null, repo: '{owner}/{repo}', number: Number(number) };
  const [, host = null, repo] = /^(?:(\w[\w.:-]*)\/)?(\w[\w.-]*\/[\w.-]+)$/.exec(repoFlag) ?? [];
  if (!repo) throw new UsageError(`--repo takes OWNER/NAME, not "${repoFlag}"`);
  return { host, repo, number: Number(number) };
}

export const readPull = ({ host, repo, number }: PullRequest, place: GhPlace) =>
  ghGet(`repos/${repo}/pulls/${number}`, pullSchema, `read pull request ${number}`, { ...place, host });

/** Fetches the commits into the scratch repository. GitHub's own diff stops at 300 files and obeys the change's attributes. */
export async function pullRequestChange(source: Source, address: PullRequest): Promise<Change> {
  const { host, number } = address;
  const place = { cwd: source.repoDir, env: source.env, signal: source.signal, host };
  const pull = await readPull(address, place);
  const [{ full_name: repo, clone_url: url }, head] = [pull.base.repo, pull.head.sha];
  const mergeBase = async (commit: string) =>
    (
      await ghGet(
        `repos/${repo}/compare/${commit}...${head}?per_page=1`,
        comparisonSchema,
        'find the merge base',
        place,
      )
    ).merge_base_commit.sha;

  const base = await mergeBase(pull.base.sha);
  await fetchInto(source, url, [`+refs/pull/${number}/head:refs/review/head`, `+${base}:refs/review/base`]);
  if ((await source.workspace.git(['rev-parse', 'refs/review/head'])) !== head) {
    throw new UsageError(`pull request ${number} was pushed to while it was being fetched; run again`);
  }
  if (base === head)
    throw new UsageError(`the base already holds all of pull request ${number}; review it with --target range:A..B`);

  return {
    files: await diffTrees(source.workspace, base, head),
    base,
    head,
    tree: head,
    pull: {
      host,
      repo,
      number,
      title: pull.title ?? '',
      body: pull.body ?? '',
    },
    async since(commit) {
      // A commit that was pushed over may be gone.
      if ((await mergeBase(commit).catch(() => undefined)) !== commit) return undefined;
      await fetchInto(source, url, [`+${commit}:refs/review/since`]);
      return diffTrees(source.workspace, commit, head);
    },
  };
}

/** The one call on the scratch repository that keeps the user's git settings, for their proxies and certificates. */
async function fetchInto(
  { workspace, env: callerEnv, signal }: Source,
  url: string,
  refspecs: string[],
): Promise<void> {
  const env = outsideHooks(callerEnv);
  const settings = configEnv(
    [
      ['credential.helper', ''],
      ['credential.helper', '!gh auth git-credential'],
    ],
    env,
  );
  const { exit, stderr } = await gitIn({
    cwd: workspace.folder,
    env: { ...env, ...settings, GIT_DIR: workspace.gitDir },
    signal,
  }).attempt(['fetch', '--quiet', '--no-tags', '--no-recurse-submodules', '--depth=1', '--', url, ...refspecs]);
  if (exit !== 0) throw new UsageError(`cannot fetch the pull request: ${clip(oneLine(stderr), 400)}`);
}
