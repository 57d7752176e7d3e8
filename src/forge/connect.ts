// Chooses the forge for a host, and the environment in which to call it. Every request to a forge starts here, so this
// is where an unknown host is refused and where tokens are kept from the wrong host.

import type { ForgeName } from '../../schemas/choices.ts';
import type { Context } from '../platform/context.ts';
import { UsageError } from '../platform/errors.ts';
import type { RepoAddress } from './address.ts';
import type { Project } from './forge.ts';
import { FORGE_LIST } from './forges.ts';
import { environmentForHost, publicForgeAt, recogniseHost, type UserSites, unknownHostError } from './hosts.ts';

type Destination = {
  host: string;
  path: string;
  /** The forge that the address or the report suggests. */
  forge?: ForgeName;
  /** An address on this host that the user gave, as a flag or a remote. */
  own?: RepoAddress & { isHostNamed?: boolean };
  /** The value of `--forge`. */
  flag?: ForgeName;
};

export async function connect(destination: Destination, given: UserSites, context: Context) {
  const { host, path, own, flag, forge: suggested } = destination;
  const known = await recogniseHost(host, given, context);
  // `--repo HOST/OWNER/NAME` is gh's own way to name an Enterprise host.
  const name = known ?? suggested ?? flag ?? (own?.isHostNamed && !own.scheme ? 'github' : undefined);
  if (!name) throw unknownHostError(host, undefined, own !== undefined);
  const other = [suggested, flag].find((one) => one && one !== name);
  if (other)
    throw new UsageError(`${host} is taken for ${name}, not ${other}; check the address, --forge and your config`);

  const forge = await FORGE_LIST[name].load();
  // `--forge` vouches only for a host that the user has seen, never for one that only a report names.
  // A GitHub host that they wrote out needs no flag, as with gh itself.
  const isVouchedFor = own !== undefined && (flag !== undefined || (name === 'github' && own.isHostNamed));
  // A forge that we call directly can be read without a token. A CLI might send one that we cannot withhold.
  const readsAnonymously = own !== undefined && !forge.hasStoredLogin;
  if (!known && !isVouchedFor && !readsAnonymously) throw unknownHostError(host, name, own !== undefined);

  const sites = isVouchedFor ? { ...given, declared: [...given.declared, { forge: name, host }] } : given;
  const siteUrl = siteUrlOf(destination, name, sites);
  // The path of a web address starts with the folder that the site is served from, if there is one.
  const folder = `${new URL(siteUrl).pathname.slice(1)}/`;
  const hasFolder = own?.path === path && own.scheme?.startsWith('http') && path.startsWith(folder);
  const project: Project = { forge: name, host, siteUrl, repo: hasFolder ? path.slice(folder.length) : path };
  context.log.line(`forge: ${name} at ${siteUrl}`);
  return { forge, project, context: { ...context, env: environmentForHost(name, host, sites, context.env) } };
}

function siteUrlOf({ host, own }: Destination, forge: ForgeName, { declared, inVariables }: UserSites): string {
  const configured = [...inVariables, ...declared].find((site) => site.host === host && site.url)?.url;
  if (configured) return configured;
  // Only Gitea takes its scheme and folder from an address. gh and glab have settings of their own for those.
  if (forge !== 'gitea' || publicForgeAt(host) || !own?.scheme?.startsWith('http')) return `https://${host}`;
  return [`${own.scheme}://${host}`, ...own.path.split('/').slice(0, -2)].join('/');
}
