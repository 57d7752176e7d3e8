// Lists the variables that an agent has to pass on to our MCP server, so that reviews work as they do in a terminal.

import { backends } from '../../backends/index.ts';
import type { Settings } from '../config/settings.ts';
import type { Env } from '../platform/env.ts';
import { findProgram } from '../platform/find-program.ts';
import { logsInWith, PROXY, turnsOffSafeguard } from './environment.ts';
import { reviewerNamed } from './select.ts';

// Where the user's files and keyring are, and which certificates to trust.
const SHARED = /^(XDG_\w+_(HOME|DIR)|DBUS_SESSION_BUS_ADDRESS|CLOUD_ML_REGION)$|_CA_|^SSL_CERT_/;
// What logs in to a forge, and says which host that login is for.
const FORGE_LOGIN =
  /^((GH|GLAB)_\w+|GITHUB_(ENTERPRISE_)?TOKEN|GITLAB_((ACCESS_)?TOKEN|(API_)?HOST|URI|SUBFOLDER)|GL_HOST|(GITEA|FORGEJO)_(TOKEN|URL))$/;

/** Only those that are set here are listed, and only for the reviewers that are installed. */
export function neededVariables(settings: Settings, env: Env): string[] {
  const installed = backends.filter(({ command }) => findProgram(command, env)).map(({ name }) => name);
  const used = [...installed, ...Object.keys(settings.named)].map((name) => reviewerNamed(name, settings, env).backend);
  const named = [
    ...used.flatMap((backend) => backend.configuredVariables?.(env) ?? []),
    ...Object.values(settings.keep_env ?? {}).flat(),
  ];
  const isNeeded = (name: string) =>
    [SHARED, FORGE_LOGIN, PROXY].some((pattern) => pattern.test(name)) ||
    named.includes(name) ||
    used.some((backend) => logsInWith(backend, name));
  // The names go into a shell line, and an agent's own marker would make every caller look like that agent.
  const isPlain = (name: string) =>
    /^\w+$/.test(name) && !backends.some((backend) => backend.isCaller({ [name]: env[name] }, false));
  return Object.keys(env)
    .filter((name) => env[name] && isNeeded(name) && isPlain(name) && !turnsOffSafeguard(name))
    .sort();
}
