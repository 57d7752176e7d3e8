// Decides which forge a host is, and which tokens may go to it. Only the user's own flags, config, variables and logins
// count here, because a link or a saved report can name any host.

import { FORGES, type ForgeName } from '../../schemas/choices.ts';
import { readUserConfig } from '../config/config-file.ts';
import type { Context } from '../platform/context.ts';
import type { Env } from '../platform/env.ts';
import { UsageError } from '../platform/errors.ts';
import { FORGE_LIST, type LoginVariables } from './forges.ts';

/** `url` has the scheme and any folder that the site is served from. */
type KnownSite = { forge: ForgeName; host: string; url?: string };

/** The sites that the user has named: under `forges` in their config or with `--forge`, and in variables. */
export type UserSites = { declared: KnownSite[]; inVariables: KnownSite[] };

export async function readUserSites(context: Context): Promise<UserSites> {
  const { file, config } = (await readUserConfig(context)) ?? {};
  return {
    declared: Object.entries(config?.forges ?? {}).map(([site, forge]) => parseSite(site, forge, `${file}: forges`)),
    inVariables: FORGES.flatMap((forge) =>
      FORGE_LIST[forge].logins.flatMap((login) => siteOfLogin(login, forge, context.env) ?? []),
    ),
  };
}

function siteOfLogin({ siteVariables }: LoginVariables, forge: ForgeName, env: Env): KnownSite | undefined {
  const variable = siteVariables.find((name) => env[name]);
  return variable ? parseSite(env[variable] ?? '', forge, variable) : undefined;
}

/** Takes a host or a URL. `source` says where the text was read. */
function parseSite(text: string, forge: ForgeName, source: string): KnownSite {
  const full = text.includes('://') ? text : `https://${text}`;
  const url = URL.canParse(full) ? new URL(full) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new UsageError(`${source}: give a host or its URL, such as git.example.com or http://localhost:3000`);
  }
  const folder = url.pathname.replace(/\/+$/, '');
  return { forge, host: url.host, url: full === text || folder ? url.origin + folder : undefined };
}

export const publicForgeAt = (host: string) => FORGES.find((name) => FORGE_LIST[name].publicHosts.test(host));

/** Which forge this host is, if it is a public site, or the user has named it or logged in to it. */
export async function recogniseHost(host: string, sites: UserSites, context: Context): Promise<ForgeName | undefined> {
  const named =
    publicForgeAt(host) ?? [...sites.declared, ...sites.inVariables].find((site) => site.host === host)?.forge;
  if (named) return named;
  for (const name of FORGES) {
    if (await (await FORGE_LIST[name].load()).hasStoredLogin?.(host, context)) return name;
  }
  return undefined;
}

/**
 * The environment without the tokens that are meant for another host. A token is meant for the site that its own
 * variable names. If that is not set, it is meant for its default host and the hosts that the user has declared.
 */
export function environmentForHost(forge: ForgeName, host: string, { declared }: UserSites, env: Env): Env {
  const isDeclared = declared.some((site) => site.host === host && site.forge === forge);
  const withheld = FORGE_LIST[forge].logins.flatMap((login) => {
    const site = siteOfLogin(login, forge, env);
    const isMeant = site ? site.host === host : isDeclared || host === login.defaultHost;
    return isMeant ? [] : login.tokens;
  });
  return Object.fromEntries(Object.entries(env).filter(([name]) => !withheld.includes(name)));
}

/** `forge` is the one that the host seems to be, if anything suggests one. */
export function unknownHostError(host: string, forge: ForgeName | undefined, canUseFlag: boolean): UsageError {
  const kind = forge ?? FORGES.join('|');
  const flag = canUseFlag ? `pass --forge ${kind}, or ` : '';
  const elsewhere = canUseFlag && !forge ? '; for a pull request on another host, give its URL' : '';
  return new UsageError(
    `${host} is not known as a forge of yours; if you trust it, ${flag}add \`forges: {"${host}": ${kind}}\` to your own config${elsewhere}`,
  );
}
