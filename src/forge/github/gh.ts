// Runs GitHub's `gh` CLI for one host, and reads which hosts it is logged in to.

import { join } from 'node:path';
import type { Context } from '../../platform/context.ts';
import { type Env, homeFolder } from '../../platform/env.ts';
import { isRecord } from '../../platform/json.ts';
import { MB, readText } from '../../platform/read-text.ts';
import { runTool } from '../../platform/run-tool.ts';
import { parseYaml } from '../../platform/yaml.ts';
import { type Api, createApi } from '../api.ts';
import { plainOutputEnv, type RunCli, sendWithCli } from '../cli-transport.ts';

export const gh =
  (host: string, context: Context, cwd = '/'): RunCli =>
  (args, input) => {
    const env = { ...plainOutputEnv(context.env), GH_PROMPT_DISABLED: '1', GH_HOST: host };
    return runTool('gh', args, { ...context, cwd, env, input });
  };

export const loginHintFor = (host: string) =>
  host === 'github.com'
    ? 'run `gh auth login`, or set GH_TOKEN to a token with access'
    : `run \`gh auth login --hostname ${host}\`, or set GH_HOST=${host} and a token with access`;

export function githubApi(host: string, context: Context): Api {
  const loginHint = loginHintFor(host);
  return createApi(
    { send: (request) => sendWithCli(gh(host, context), request, loginHint), loginHint, pageSize: 'per_page=100' },
    context,
  );
}

/** `gh auth status` would call every one of them, so their names are read from gh's own file. */
export async function loggedInHosts(env: Env): Promise<string[]> {
  const folder = env.GH_CONFIG_DIR || join(env.XDG_CONFIG_HOME || join(homeFolder(env), '.config'), 'gh');
  const text = await readText(join(folder, 'hosts.yml'), MB, 'hosts.yml').catch(() => '');
  const hosts = await parseYaml(text, 'hosts.yml').catch(() => ({}));
  return Object.keys(isRecord(hosts) ? hosts : {}).map((host) => host.toLowerCase());
}
