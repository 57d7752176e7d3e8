// How to run codex with its safeguards on, and how to read what it prints.
import { join } from 'node:path';
import { optionalFlag, splitArgs } from '../src/platform/args.ts';
import type { Env } from '../src/platform/env.ts';
import { at, entriesAt, jsonLines, ofType, textAt, tryParseJson } from '../src/platform/json.ts';
import type { Backend, UnverifiedSafeguard } from './backend.ts';
import { PROFILE, probeSandbox, profile, settings, WITHOUT_LOGIN } from './codex-sandbox.ts';
import { AWS, loginByVariable, registerAgain } from './credentials.ts';
import { MCP_UNLISTED } from './safeguards.ts';
import { sumUsage } from './usage.ts';
import { inHome, providerVariables, readUserToml } from './user-config.ts';

const FEATURES_OFF = splitArgs(
  'hooks plugins apps goals memories image_generation view_image unbounded_connection_retries',
);
const sandboxFailed = (error: string): UnverifiedSafeguard => ({
  safeguard: 'sandbox',
  risk: `its sandbox check failed${error && ` (${error.slice(0, 200)})`}, so it may read outside the snapshot, or nothing at all`,
});

export const codex: Backend = {
  name: 'codex',
  command: 'codex',
  vendor: 'openai',
  testedVersion: '0.177.3',
  install: 'npm install -g @openai/codex',
  login: 'run `codex login`',
  access: ['read', 'edit', 'web'],
  takesEffort: true,
  isCaller: (env) => Boolean(env.CODEX_SANDBOX || env.CODEX_THREAD_ID),
  credentials: [/^((AZURE_)?OPENAI|CODEX)_/, AWS],
  configuredVariables: (env) => providerVariables(userConfig(env)),
  unsafeVariables: /^CODEX_UNSAFE_/,
  autoLoadedFiles: ['AGENTS.md', 'AGENTS.override.md', '.codex', '.agents'],

  // "Not logged in" proves nothing: it says so with a custom provider or CODEX_API_KEY too.
  loginProbe: { args: ['login', 'status'], read: ({ exit }) => (exit === 0 ? true : null) },

  activeLogin(env, probed) {
    const config = userConfig(env);
    const name = textAt(config, 'model_provider') ?? 'openai';
    const provider = Object.fromEntries(entriesAt(config, 'model_providers'))[name];
    if (name.startsWith('amazon-bedrock')) return { kind: 'cloud', name: 'bedrock' };
    if (name !== 'openai' && !at(provider, 'requires_openai_auth'))
      return { kind: 'provider', name, variable: textAt(provider, 'env_key') };
    // `codex exec` prefers this key to a stored login, which `login status` does not say.
    const key = loginByVariable(env, ['CODEX_API_KEY'], 'api_key', 'OpenAI');
    if (key || probed?.exit !== 0) return key;
    if (probed.stderr.includes('ChatGPT')) return { kind: 'subscription', name: 'ChatGPT' };
    return probed.stderr.includes('API key') ? { kind: 'api_key', name: 'OpenAI' } : undefined;
  },

  async probe(launch, run) {
    const [servers, features, { confined, ownFiles, error }] = await Promise.all([
      // A refresh token works only once, so only this probe gets the login. It renews one that has expired, and the
      // seats, which wait for it, then have none to renew.
      run(splitArgs('mcp list --json -c features.plugins=false')),
      run(['features', 'list', ...WITHOUT_LOGIN]),
      probeSandbox(launch, run),
    ]);
    const listed = tryParseJson(servers.stdout);
    const known = Array.from(features.stdout.matchAll(/^(\w+) .* (true|false)$/gm), ([, name]) => name);
    return {
      ownFiles,
      mcpServers: Array.isArray(listed) ? listed.flatMap((server) => textAt(server, 'name') ?? []) : [],
      // Naming a feature that this version lacks is fatal.
      unsupported: [
        ...FEATURES_OFF.filter((name) => known.length > 0 && !known.includes(name)),
        ...(confined ? [] : [PROFILE]),
      ],
      unverifiedSafeguards: [
        ...(Array.isArray(listed) ? [] : [{ ...MCP_UNLISTED, risk: `${MCP_UNLISTED.risk} and be called` }]),
        ...(confined ? [] : [sandboxFailed(error)]),
      ],
    };
  },

  // A permission profile stands in for `-s read-only`, which would let codex read every file. `--ignore-rules` and
  // `approval_policy` stop the user's allow rules from running a command outside the sandbox. The settings for root
  // markers, project docs and skills keep instruction files from being loaded. `-c mcp_servers={}` has no effect, so
  // each server is disabled by name. `--json` separates errors from the echoed prompt.
  buildCommand(seat, { mcpServers = [], unsupported = [], ownFiles }) {
    const effort = seat.effort ?? defaultEffort(seat.env);
    const resultFile = join(seat.folder, 'answer.json');
    const serversOff = mcpServers.map((name) => `${JSON.stringify(name)}={enabled=false}`).join(',');
    return {
      args: [
        ...splitArgs('exec --json --ephemeral --ignore-rules --skip-git-repo-check'),
        // Never both: `-s` silently overrides the profile.
        ...(unsupported.includes(PROFILE) ? ['-s', 'read-only'] : profile(seat, ownFiles)),
        ...settings([
          'approval_policy="never"',
          'project_root_markers=[]',
          'project_doc_max_bytes=0',
          'skills.include_instructions=false',
          `web_search="${seat.access === 'web' ? 'live' : 'disabled'}"`,
          'agents.enabled=false',
          'notify=[]',
          'allow_login_shell=false',
          'shell_environment_policy.inherit="core"',
          ...FEATURES_OFF.filter((name) => !unsupported.includes(name)).map((name) => `features.${name}=false`),
          ...(serversOff ? [`mcp_servers={${serversOff}}`] : []),
          ...(effort ? [`model_reasoning_effort="${effort}"`] : []),
        ]),
        ...optionalFlag('-m', seat.model),
        ...optionalFlag('--output-schema', seat.schemaFile),
        ...optionalFlag('-o', resultFile),
        '-',
      ],
      stdin: seat.brief,
      resultFile,
    };
  },

  parseOutput({ stdout, file }) {
    const events = jsonLines(stdout);
    const messages = ofType(events, 'item.completed').filter((event) => textAt(event, 'item.type') === 'agent_message');
    return {
      text: file || (textAt(messages.at(-1), 'item.text') ?? ''),
      opened: ofType(events, 'item.started').flatMap((event) => textAt(event, 'item.command') ?? []),
      // Events of the type "error" may be mere retries.
      error: textAt(ofType(events, 'turn.failed').at(-1), 'error.message'),
      usage: sumUsage(ofType(events, 'turn.completed'), {
        input: ['usage.input_tokens'],
        output: ['usage.output_tokens'],
      }),
    };
  },

  harness: {
    client: /codex/i,
    skills: (env) => join(codexHome(env), 'skills'),
    projectSkills: '.agents/skills',
    commandFile: '~/.codex/skills/adversarial-review/SKILL.md',
    registerMcp: (variables, env) => ({
      command: 'codex mcp add adversarial-review -- adversarial-review mcp',
      // `mcp add` has a flag for values only.
      note:
        variables.length > 0
          ? `Then put this line under [mcp_servers.adversarial-review] in ${join(codexHome(env), 'config.toml')}:\n  env_vars = ${JSON.stringify(variables)}`
          : undefined,
    }),
    withholds: `codex keeps keys, proxies and most other variables from an MCP server; ${registerAgain('codex')}`,
  },
};

const codexHome = (env: Env) => env.CODEX_HOME || inHome(env, '.codex');

const userConfig = (env: Env) => readUserToml('/etc/codex/config.toml', join(codexHome(env), 'config.toml'));

/** Left to itself, codex asks for low effort, which is too little for a review. */
function defaultEffort(env: Env): string | undefined {
  const config = userConfig(env);
  const profiled = at(config, `profiles.${textAt(config, 'profile')}.model_reasoning_effort`);
  return config.model_reasoning_effort || profiled ? undefined : 'medium';
}
