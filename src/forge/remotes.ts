// Lists the remotes of the user's checkout that are on a server, with the host of the site that each one belongs to.

import { createGit, withoutHookVariables } from '../git/git.ts';
import type { Context } from '../platform/context.ts';
import { findProgram } from '../platform/find-program.ts';
import { runTool } from '../platform/run-tool.ts';
import { isRepoPath, parseRepoUrl, type RepoAddress, withoutPort } from './address.ts';
import { publicForgeAt, type UserSites } from './hosts.ts';

export type Remote = RepoAddress & { name: string };

// In a clone of a fork, the pull requests are those of `upstream`. This is the order that gh uses.
const PREFERRED = ['upstream', 'github', 'origin'];

/** `candidates` are the remotes that `pr:N` may mean, likeliest first. A folder outside git has no remotes. */
export async function readRemotes(cwd: string, context: Context): Promise<{ all: Remote[]; candidates: Remote[] }> {
  const git = createGit({ ...context, env: withoutHookVariables(context.env), cwd });
  const [listing = '', defaults = ''] = await Promise.all([
    git.maybe(['remote', '-v']),
    git.maybe(['config', '--get-regexp', String.raw`^remote\..*\.(gh|glab)-resolved$`]),
  ]);
  const all = Array.from(listing.matchAll(/^(\S+)\t(\S+) \(fetch\)/gm)).flatMap(([, name = '', url = '']) => {
    const address = parseRepoUrl(url);
    return address ? { ...address, name } : [];
  });

  // `gh repo set-default` marks a remote with the word `base`, or with the name of another repository on its host.
  const [, defaultName, value = ''] = /^remote\.(.*)\.\w+-resolved (\S+)$/m.exec(defaults) ?? [];
  const chosen = all.find(({ name }) => name === defaultName);
  if (chosen) return { all, candidates: [isRepoPath(value) ? { ...chosen, path: value } : chosen] };
  const preferred = PREFERRED.flatMap((wanted) => all.filter(({ name }) => name === wanted));
  return { all, candidates: preferred.length > 0 ? preferred : all };
}

/** An ssh remote has no port of the site in it, and its host may be an alias from the user's ssh config. */
export async function withSiteHost(remote: RepoAddress, sites: UserSites, context: Context): Promise<RepoAddress> {
  if (remote.scheme !== 'ssh') return remote;
  const siteAt = (name: string) => {
    // GitHub and GitLab also offer ssh on port 443, under these prefixes.
    const bare = name.replace(/^(alt)?ssh\./, '');
    if (publicForgeAt(bare)) return bare;
    return [...sites.inVariables, ...sites.declared].find(({ host }) => [name, bare].includes(withoutPort(host)))?.host;
  };
  const direct = siteAt(remote.host);
  if (direct || !findProgram('ssh', context.env)) return { ...remote, host: direct ?? remote.host };
  // With -G, ssh prints its settings for the host and does not connect.
  const { stdout } = await runTool('ssh', ['-G', remote.host], { ...context, cwd: '/' });
  const realName = /^hostname (\w[\w.-]*)$/m.exec(stdout.toString())?.[1] ?? remote.host;
  return { ...remote, host: siteAt(realName) ?? realName };
}
