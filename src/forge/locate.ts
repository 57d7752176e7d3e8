// Works out which repository, on which host, the user means by `--target`, `--repo` and the checkout's remotes.

import type { ForgeName } from '../../schemas/choices.ts';
import type { Context } from '../platform/context.ts';
import { UsageError } from '../platform/errors.ts';
import { isHost, isRepoPath, parsePullRequestTarget, parseRepoUrl, type RepoAddress } from './address.ts';
import { FORGE_LIST } from './forges.ts';
import { recogniseHost, type UserSites } from './hosts.ts';
import type { PullRequestFlags } from './index.ts';
import { type Remote, withSiteHost } from './remotes.ts';

type LocatedRepo = RepoAddress & {
  /** The forge that the form of the address suggests. */
  forge?: ForgeName;
  /** Set if the user wrote the host out. */
  isHostNamed?: boolean;
  /** The remote that gave the host, if `--repo` gave the rest. */
  remote?: RepoAddress;
};

export async function locateRepo(
  flags: PullRequestFlags,
  remotes: Remote[],
  sites: UserSites,
  context: Context,
): Promise<LocatedRepo> {
  const { url } = parsePullRequestTarget(flags.target ?? '') ?? {};
  if (url) return { ...url, isHostNamed: true };
  const repo = flags.repo ?? (flags.forge === undefined || flags.forge === 'github' ? context.env.GH_REPO : undefined);
  // Without either of these marks, `host:3000/a/b` would be read as the address of an ssh remote.
  const repoUrl = repo && /:\/\/|@/.test(repo) ? parseRepoUrl(repo) : undefined;
  if (repoUrl) return { ...(await withSiteHost(repoUrl, sites, context)), isHostNamed: true };

  const remote = await chooseRemote(remotes, flags.forge, sites, context);
  if (flags.repo === undefined && (!repo || (remote?.forge ?? 'github') !== 'github')) {
    if (remote) return remote;
    throw new UsageError('no git remote here says where the pull request is; pass --repo OWNER/NAME, or give its URL');
  }
  const { host, path } = splitRepoFlag(repo ?? '', flags.forge ?? remote?.forge);
  if (host) return { host, path, isHostNamed: true };
  // An unknown host is not passed over, or a clone from a private server would get a public site's pull request.
  if (remote) return { forge: remote.forge, host: remote.host, path, remote };
  const forge = flags.forge ?? 'github';
  return { forge, host: await defaultHostOf(forge, sites, context), path };
}

/** The first remote on a known forge or, failing that, the first on an unknown host. */
async function chooseRemote(
  remotes: Remote[],
  wanted: ForgeName | undefined,
  sites: UserSites,
  context: Context,
): Promise<LocatedRepo | undefined> {
  let unknown: RepoAddress | undefined;
  for (const remote of remotes) {
    const address = await withSiteHost(remote, sites, context);
    const forge = await recogniseHost(address.host, sites, context);
    if (!forge) unknown ??= address;
    else if (forge === (wanted ?? forge)) return { ...address, forge };
  }
  return unknown;
}

/** On GitLab, `a/b/c` is a project in a subgroup unless `a` looks like a host. Elsewhere it is HOST/OWNER/NAME. */
function splitRepoFlag(repo: string, forge: ForgeName | undefined): { host?: string; path: string } {
  const [first = '', ...rest] = repo.split('/');
  const hasHost = rest.length >= 2 && isHost(first) && (forge !== 'gitlab' || /[.:]|^localhost$/.test(first));
  const path = hasHost ? rest.join('/') : repo;
  if (!isRepoPath(path)) throw new UsageError(`--repo takes OWNER/NAME, HOST/OWNER/NAME or a URL, not "${repo}"`);
  return { host: hasHost ? first.toLowerCase() : undefined, path };
}

export async function defaultHostOf(forge: ForgeName, { inVariables }: UserSites, { env }: Context): Promise<string> {
  const host =
    inVariables.find((site) => site.forge === forge)?.host ??
    (await (await FORGE_LIST[forge].load()).defaultHost?.(env));
  if (host) return host;
  throw new UsageError('nothing says which host the pull request is on; pass --repo HOST/OWNER/NAME, or give its URL');
}
