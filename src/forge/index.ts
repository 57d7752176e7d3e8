// Chooses the forge for a target or a pull request. A new forge is added here.

import type { ForgeName } from '../../schemas/choices.ts';
import type { PullRequest } from '../../schemas/report.ts';
import type { Context } from '../platform/context.ts';
import type { Forge } from './forge.ts';
import { github } from './github/github.ts';

const forges: [Forge, ...Forge[]] = [github];

/** The forge that serves a host. An unknown host, or none, gets the first. */
export const forgeFor = (host: string | null = null): Forge =>
  forges.find(({ defaultHost }) => defaultHost === host) ?? forges[0];

/** The pull request that `--target` and `--repo` name, or undefined for any other target. */
export const parsePullRequestTarget = (target: string, repo: string | undefined): PullRequest | undefined =>
  forges.map((forge) => forge.parseAddress(target, repo)).find(Boolean);

export const isPullRequestTarget = (target: string) => parsePullRequestTarget(target, undefined) !== undefined;

export type PullRequestFlags = { target?: string; repo?: string; forge?: ForgeName };

/** The full address of the pull request that these flags name, or undefined if they name none. */
export async function findPullRequest(
  { target = '', repo }: PullRequestFlags,
  cwd: string,
  context: Context,
): Promise<PullRequest | undefined> {
  const given = parsePullRequestTarget(target, repo);
  return given && (await forgeFor(given.host).readPullRequest(given, cwd, context)).address;
}

/** Ledgers are stored under this name, so it has to stay the same between releases. */
export const pullRequestName = ({ host, repo, number }: PullRequest) =>
  `${repo.toLowerCase()}#${number}${host && host !== github.defaultHost ? ` on ${host}` : ''}`;
