// What several backends share about logins: the variables of clouds and model providers, and helpers for them.

import type { Login } from '../schemas/detection.ts';
import type { Env } from '../src/platform/env.ts';

export const AWS = /^AWS_/;
export const GOOGLE_CLOUD = /^(GOOGLE_(APPLICATION|CLOUD)_|CLOUDSDK_)/;
// Not all of `AZURE_`, which also holds the tokens of Azure DevOps and of storage accounts.
const AZURE = /^(AZURE_(CLIENT_|TENANT_|FEDERATED_|TOKEN_CREDENTIALS$)|MSI_SECRET$|IDENTITY_HEADER$)/;
export const CLOUDS = [AWS, GOOGLE_CLOUD, AZURE];

const VENDORS = 'ANTHROPIC|(AZURE_)?OPENAI|GEMINI|GOOGLE|XAI';
const OTHER_CLIS = 'CODEX|CLAUDE|GROK|COPILOT|OPENCODE';
// Forges and registries mostly call a credential a token. These call it a key too.
const FORGES_AND_REGISTRIES =
  'GH|GITHUB|GITLAB|GITEA|FORGEJO|BITBUCKET|CI|NPM|NUGET|GEM|RUBYGEMS|HEX|JFROG|ARTIFACTORY';
const NOT_FOR_AN_API = 'PRIVATE|SECRET|SSH|GPG|DEPLOY|SIGNING';

/**
 * The keys of model providers that have no backend here. There are too many providers to list, and nearly all call
 * their credential a key.
 */
export const OTHER_PROVIDERS = [
  new RegExp(`^(?!(${VENDORS}|${OTHER_CLIS}|${FORGES_AND_REGISTRIES})_|.*(${NOT_FOR_AN_API})).*KEY$`),
  /^(HF|HUGGING_?FACE\w*|DATABRICKS|REPLICATE_API)_TOKEN$/,
];

/** What a CLI that serves any vendor's models may log in with. */
export const ANY_PROVIDER = [new RegExp(`^(${VENDORS})_`), ...OTHER_PROVIDERS, ...CLOUDS];

/** The variables that a text refers to as `$NAME` or `${NAME}`. */
export const variablesIn = (text: string) => Array.from(text.matchAll(/\$\{?(\w+)/g), ([, name = '']) => name);

/** The way out when an agent keeps variables from our MCP server unless its registration names them. */
export const registerAgain = (harness: string) =>
  `if this works in your terminal, run \`adversarial-review install --harness ${harness}\` there and register the server as it says`;

/** A login by the first of these variables that is set. */
export function loginByVariable(env: Env, variables: string[], kind: Login['kind'], name: string): Login | undefined {
  const variable = variables.find((each) => env[each]);
  return variable ? { kind, name, variable } : undefined;
}
