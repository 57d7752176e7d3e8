// How to run codex with its safeguards on, and how to read what it prints. docs/backends.md explains each flag.
import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { optionalFlag, splitArgs } from './args.ts';
import type { Backend, Env, Launch, UnverifiedSafeguard } from './backend.ts';
import { AWS } from './credentials.ts';
import { jsonLines, ofType, textAt, tryParseJson } from './json.ts';
import { MCP_UNLISTED } from './safeguards.ts';
import { sumUsage } from './usage.ts';
import { inHome, providerVariables, readUserToml } from './user-config.ts';

const FEATURES_OFF = splitArgs(
  'hooks plugins apps goals memories image_generation view_image unbounded_connection_retries',
);
const PROFILE = 'adversarial_review';
const SANDBOX_FAILED: UnverifiedSafeguard = {
  safeguard: 'sandbox',
  risk: 'its sandbox check failed, so it may read outside the snapshot, or nothing at all',
};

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

  async probe(launch, run) {
    const [servers, features, sandbox] = await Promise.all([
      run(splitArgs('mcp list --json -c features.plugins=false')),
      run(splitArgs('features list')),
      // When the sandbox cannot start, every command of a review fails and codex still exits 0.
      run(['sandbox', '-P', PROFILE, ...settings(profile(launch)), '--', 'ls', join(launch.cwd, 'checkout')]),
    ]);
    const listed = tryParseJson(servers.stdout);
    const known = Array.from(features.stdout.matchAll(/^(\w+) .* (true|false)$/gm), ([, name]) => name);
    const confined = sandbox.exit === 0;
    return {
      mcpServers: Array.isArray(listed) ? listed.flatMap((server) => textAt(server, 'name') ?? []) : [],
      // Naming a feature that this version lacks is fatal.
      unsupported: [
        ...FEATURES_OFF.filter((name) => known.length > 0 && !known.includes(name)),
        ...(confined ? [] : [PROFILE]),
      ],
      unverifiedSafeguards: [
        ...(Array.isArray(listed) ? [] : [{ ...MCP_UNLISTED, risk: `${MCP_UNLISTED.risk} and be called` }]),
        ...(confined ? [] : [SANDBOX_FAILED]),
      ],
    };
  },

  buildCommand(seat, { mcpServers = [], unsupported = [] }) {
    const resultFile = join(seat.folder, 'answer.json');
    const serversOff = mcpServers.map((name) => `${JSON.stringify(name)}={enabled=false}`).join(',');
    return {
      args: [
        ...splitArgs('exec --json --ephemeral --ignore-rules --skip-git-repo-check'),
        // Never both: `-s` silently overrides the profile.
        ...(unsupported.includes(PROFILE) ? ['-s', 'read-only'] : settings(profile(seat))),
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
          ...(seat.effort ? [`model_reasoning_effort="${seat.effort}"`] : []),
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
    commandFile: '~/.codex/skills/adversarial-review/SKILL.md',
    registerMcp: 'codex mcp add adversarial-review -- adversarial-review mcp',
  },
};

const codexHome = (env: Env) => env.CODEX_HOME || inHome(env, '.codex');

const userConfig = (env: Env) => readUserToml('/etc/codex/config.toml', join(codexHome(env), 'config.toml'));

const settings = (assignments: string[]) => assignments.flatMap((assignment) => ['-c', assignment]);

function profile({ executable, access }: Launch): string[] {
  // The sandbox runs codex's own native binary, which npm keeps in a sibling package.
  const real = realpathSync(executable);
  const installation = /^.*?\/@openai(?=\/)/.exec(real)?.[0] ?? dirname(real);
  const workspace = access === 'edit' ? 'write' : 'read';
  return [
    `default_permissions="${PROFILE}"`,
    `permissions.${PROFILE}.filesystem={":minimal"="read",":workspace_roots"="${workspace}",${JSON.stringify(installation)}="read"}`,
  ];
}
