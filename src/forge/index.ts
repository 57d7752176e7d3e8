// Chooses the forge for a target or a pull request. A new forge is added here.

import type { PullRequest } from '../../schemas/report.ts';
import type { Forge } from './forge.ts';
import { github } from './github/github.ts';

const forges: [Forge, ...Forge[]] = [github];

/** The forge that serves a host. An unknown host, or none, gets the first. */
export const forgeFor = (host: string | null = null): Forge =>
  forges.find(({ defaultHost }) => defaultHost === host) ?? forges[0];

/** The pull request that `--target` and `--repo` name, or undefined for any other target. */
export const parsePullRequestTarget = (target: string, repo: string | undefined): PullRequest | undefined =>
  forges.map((forge) => forge.parseAddress(target, repo)).find(Boolean);
