// Parses the texts that say where a pull request is: `--target`, `--repo` and the URL of a git remote.

import type { ForgeName } from '../../schemas/choices.ts';

/** A repository as a text names it. `path` may start with the folder that the site is served from. */
export type RepoAddress = { scheme?: 'http' | 'https' | 'ssh'; host: string; path: string };

/** `pr:N` gives only the number. */
type PullRequestTarget = { number: number; url?: RepoAddress & { forge: ForgeName } };

const HOST = String.raw`\w[\w.-]*(?::\d+)?`;
const PATH = String.raw`\w[\w.-]*(?:/\.*[\w-][\w.-]*)+?`;
const PULL_REQUEST_URL = new RegExp(
  String.raw`^(?:pr:)?(https?)://(${HOST})/(${PATH})/(pull|pulls|(?:-/)?merge_requests)/(\d+)(?:[/?#].*)?$`,
);
const REPO_URL = new RegExp(String.raw`^(https?|ssh|git|git\+ssh)://(?:[^/]*@)?(${HOST})/(${PATH})$`);
const SCP_STYLE = new RegExp(String.raw`^(?:[^/@]*@)?(\w[\w.-]*):/?(${PATH})$`);

/** Returns undefined for any other kind of target. */
export function parsePullRequestTarget(target: string): PullRequestTarget | undefined {
  const number = /^pr:[#!]?(\d+)$/.exec(target)?.[1];
  if (number) return { number: Number(number) };
  const [, scheme, host, path = '', word, inUrl] = PULL_REQUEST_URL.exec(target) ?? [];
  if (!host) return undefined;
  const forge = word === 'pull' ? 'github' : word === 'pulls' ? 'gitea' : 'gitlab';
  const site = forge === 'github' ? host.replace(/^www\./, '') : host;
  return { number: Number(inUrl), url: { ...webAddress(scheme, site, path), forge } };
}

/** Returns undefined for a folder, and for anything else that is not a repository on a server. */
export function parseRepoUrl(given: string): RepoAddress | undefined {
  const url = given.replace(/(\.git)?\/?$/, '');
  const [, scheme = 'ssh', host, path = ''] = REPO_URL.exec(url) ?? [];
  if (host && scheme.startsWith('http')) return webAddress(scheme, host, path);
  const [, sshHost = host, sshPath = path] = SCP_STYLE.exec(url) ?? [];
  // The port of ssh says nothing about the port of the site.
  return sshHost ? { scheme: 'ssh', host: withoutPort(sshHost.toLowerCase()), path: sshPath } : undefined;
}

export const isRepoPath = (text: string) => new RegExp(`^${PATH}$`).test(text);

export const isHost = (text: string) => new RegExp(`^${HOST}$`).test(text);

export const withoutPort = (host: string) => host.replace(/:\d+$/, '');

const webAddress = (scheme: string | undefined, host: string, path: string): RepoAddress => ({
  scheme: scheme === 'http' ? 'http' : 'https',
  host: host.toLowerCase().replace(scheme === 'http' ? /:80$/ : /:443$/, ''),
  path,
});
