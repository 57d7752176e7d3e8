// Runs GitLab's `glab` CLI for one site.

import type { Context } from '../../platform/context.ts';
import type { Env } from '../../platform/env.ts';
import { UsageError } from '../../platform/errors.ts';
import { findProgram } from '../../platform/find-program.ts';
import { runTool } from '../../platform/run-tool.ts';
import { type Api, createApi } from '../api.ts';
import { plainOutputEnv, type RunCli, sendWithCli } from '../cli-transport.ts';
import type { Project } from '../forge.ts';

// Without these, every call of glab may also look for an update and report how it was used.
const NO_OTHER_CALLS = { GLAB_CHECK_UPDATE: 'false', GLAB_SEND_TELEMETRY: 'false' };

/** The site is given in variables, because `--hostname` takes no port. glab ignores a scheme in GITLAB_HOST. */
export function glabEnv({ siteUrl }: Project, env: Env): Env {
  const [scheme, site] = siteUrl.split('://');
  return {
    ...plainOutputEnv(env),
    ...NO_OTHER_CALLS,
    GITLAB_HOST: site,
    ...(scheme === 'http' && { API_PROTOCOL: scheme }),
  };
}

export async function gitlabApi(project: Project, context: Context): Promise<Api> {
  // This makes glab send its token as `Authorization`, which GitLab accepts for access tokens too. glab drops that
  // header on a redirect to another host, but would pass on its usual `Private-Token`.
  const env = { ...glabEnv(project, context.env), GLAB_IS_OAUTH2: 'true' };
  const glab: RunCli = (args, input) => runTool('glab', args, { ...context, cwd: '/', env, input });
  await refuseOldVersion(glab);
  const { host } = project;
  const loginHint = `run \`glab auth login --hostname ${host}\`, or set GITLAB_HOST=${host} and a GITLAB_TOKEN with the scope api`;
  return createApi(
    { send: (request) => sendWithCli(glab, request, loginHint), loginHint, pageSize: 'per_page=100' },
    context,
  );
}

// This is the oldest version that was seen to keep the token from another host on a redirect. 1.53 passes it on.
const OLDEST_SAFE = { major: 1, minor: 86 };

async function refuseOldVersion(glab: RunCli): Promise<void> {
  const [version, major, minor] = /(\d+)\.(\d+)\.\d+/.exec((await glab(['--version'])).stdout.toString()) ?? [];
  if ((Number(major) - OLDEST_SAFE.major || Number(minor) - OLDEST_SAFE.minor) < 0 && version)
    throw new UsageError(
      `glab ${version} can send your token to another host; install ${OLDEST_SAFE.major}.${OLDEST_SAFE.minor} or later`,
    );
}

/** glab answers for any host with a token that is stored for none or set in a variable, so that one does not count. */
export async function hasStoredLogin(host: string, context: Context): Promise<boolean> {
  if (!findProgram('glab', context.env)) return false;
  const withoutTokens = { GITLAB_TOKEN: undefined, GITLAB_ACCESS_TOKEN: undefined, OAUTH_TOKEN: undefined };
  const env = { ...plainOutputEnv(context.env), ...NO_OTHER_CALLS, ...withoutTokens };
  const readToken = async (...flags: string[]) =>
    (await runTool('glab', ['config', 'get', 'token', ...flags], { ...context, cwd: '/', env })).stdout.toString();
  const token = await readToken('--host', host);
  return token.trim() !== '' && token !== (await readToken());
}
