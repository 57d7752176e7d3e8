// Opens the pull request that a target or a saved report names, or a draft for a branch.

import type { PullRequest } from '../../schemas/report.ts';
import type { Context } from '../platform/context.ts';
import { UsageError } from '../platform/errors.ts';
import { parsePullRequestTarget } from './address.ts';
import { connect } from './connect.ts';
import type { DraftPullRequest, Forge, PullRequestDetails } from './forge.ts';
import { readUserSites, recogniseHost, unknownHostError } from './hosts.ts';
import type { PullRequestFlags } from './index.ts';
import { defaultHostOf, locateRepo } from './locate.ts';
import { readRemotes, withSiteHost } from './remotes.ts';

export type OpenedPullRequest = { address: PullRequest; forge: Forge; pull: PullRequestDetails };

/**
 * Reads the pull request that the flags name or, if they name none, the open one whose newest commit is `head`. `cwd` is
 * the checkout whose remotes fill in what the flags leave out.
 */
export async function openTarget(
  flags: PullRequestFlags,
  cwd: string,
  context: Context,
  head = '',
): Promise<OpenedPullRequest> {
  const named = parsePullRequestTarget(flags.target ?? '');
  const [sites, remotes] = await Promise.all([readUserSites(context), readRemotes(cwd, context)]);
  const located = await locateRepo(flags, remotes.candidates, sites, context);
  const connection = await connect({ ...located, own: located.remote ?? located, flag: flags.forge }, sites, context);
  const { forge, project } = connection;
  const number = named?.number ?? (await forge.findByHead(project, head, connection.context));
  if (number === undefined)
    throw new UsageError(
      `no open pull request of ${project.repo} ends at commit ${head.slice(0, 8)}; push it, or review the pull request with \`run --target pr:N\``,
    );
  const pull = await forge.readPullRequest(project, number, connection.context);
  const isDefaultHost =
    project.forge === 'github' &&
    project.host !== 'github.com' &&
    !located.isHostNamed &&
    project.host === (await defaultHostOf('github', sites, context));
  const address = { forge: project.forge, host: project.host, ...(isDefaultHost && { default_host: true }) };
  return { address: { ...address, repo: pull.repo, number }, forge, pull };
}

/** Reads the pull request that a report is about. The flags and `cwd` show whether the user named its host too. */
export async function openReported(
  address: PullRequest,
  flags: PullRequestFlags,
  cwd: string,
  context: Context,
): Promise<OpenedPullRequest> {
  const [sites, remotes] = await Promise.all([readUserSites(context), readRemotes(cwd, context)]);
  const { forge: name = 'github', repo, number } = address;
  const host = address.host?.toLowerCase() ?? (await defaultHostOf(name, sites, context));
  const ownAddresses = await Promise.all([
    ...(parsePullRequestTarget(flags.target ?? '') ? [locateRepo(flags, remotes.candidates, sites, context)] : []),
    ...remotes.all.map((remote) => withSiteHost(remote, sites, context)),
  ]);
  const onHost = ownAddresses.filter((one) => one.host === host);
  // A web address also says whether the site uses http.
  const own = onHost.find(({ scheme }) => scheme?.startsWith('http')) ?? onHost[0];
  const connection = await connect({ forge: name, host, path: repo, own, flag: flags.forge }, sites, context);
  const { forge, project } = connection;
  return { address, forge, pull: await forge.readPullRequest({ ...project, repo }, number, connection.context) };
}

/** Opens a draft in the repository that `origin` is, and returns its URL. */
export async function openDraft(draft: DraftPullRequest, context: Context): Promise<string | null> {
  const [sites, remotes] = await Promise.all([readUserSites(context), readRemotes(draft.cwd, context)]);
  const remote = remotes.all.find(({ name }) => name === 'origin');
  const origin = remote && (await withSiteHost(remote, sites, context));
  if (origin && !(await recogniseHost(origin.host, sites, context)))
    throw unknownHostError(origin.host, undefined, false);
  // If `origin` is not on a server, such as a local mirror, gh looks for the repository among the other remotes.
  const address = origin ?? { host: await defaultHostOf('github', sites, context), path: '' };
  const connection = await connect({ ...address, own: origin }, sites, context);
  return connection.forge.openDraft(connection.project, draft, connection.context);
}
