// What commands need to know about pull requests. Most runs review none, so a forge's code is loaded only on request.

import type { ForgeName } from '../../schemas/choices.ts';
import type { PullRequest } from '../../schemas/report.ts';
import { parsePullRequestTarget } from './address.ts';

export const isPullRequestTarget = (target: string) => parsePullRequestTarget(target) !== undefined;

export type PullRequestFlags = { target?: string; repo?: string; forge?: ForgeName };

/**
 * Ledgers are stored under this name, so it has to stay the same between releases. Earlier releases did not know the
 * host when they left it to `gh`, so that host is still not part of the name.
 */
export const pullRequestName = ({ host, default_host, repo, number }: PullRequest) =>
  `${repo.toLowerCase()}#${number}${host && host !== 'github.com' && !default_host ? ` on ${host}` : ''}`;
