// The list of forges: how to load each one, its public sites, and the variables that hold its tokens. A new forge is
// added here.

import type { ForgeName } from '../../schemas/choices.ts';
import type { Forge } from './forge.ts';

/** Variables that log in to one site. The first of `siteVariables` that is set says which site. */
export type LoginVariables = { tokens: string[]; siteVariables: string[]; defaultHost?: string };

type ForgeEntry = { load(): Promise<Forge>; publicHosts: RegExp; logins: LoginVariables[] };

export const FORGE_LIST: Record<ForgeName, ForgeEntry> = {
  github: {
    load: async () => (await import('./github/github.ts')).github,
    publicHosts: /^(github\.com|[\w-]+\.ghe\.com)$/,
    // gh keeps GH_TOKEN and GITHUB_TOKEN for GitHub's own sites, unless CODESPACES is set.
    logins: [{ tokens: ['GH_ENTERPRISE_TOKEN', 'GITHUB_ENTERPRISE_TOKEN', 'CODESPACES'], siteVariables: ['GH_HOST'] }],
  },
  gitlab: {
    load: async () => (await import('./gitlab/gitlab.ts')).gitlab,
    publicHosts: /^gitlab\.com$/,
    logins: [
      {
        // GITLAB_API_HOST is no token, but it would take another site's requests, with its stored token, to this one.
        tokens: ['GITLAB_TOKEN', 'GITLAB_ACCESS_TOKEN', 'OAUTH_TOKEN', 'CI_JOB_TOKEN', 'GITLAB_API_HOST'],
        siteVariables: ['GITLAB_HOST', 'GITLAB_URI', 'GL_HOST'],
        defaultHost: 'gitlab.com',
      },
    ],
  },
  gitea: {
    load: async () => (await import('./gitea/gitea.ts')).gitea,
    publicHosts: /^(codeberg\.org|gitea\.com)$/,
    logins: [
      { tokens: ['GITEA_TOKEN'], siteVariables: ['GITEA_URL'] },
      { tokens: ['FORGEJO_TOKEN'], siteVariables: ['FORGEJO_URL'] },
    ],
  },
};
