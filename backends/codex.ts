import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Backend, Site, ToolCall } from './backend.ts';
import { json, jsonLines, MCP_DOUBT, ofType, option, textAt, usageOf, words } from './json.ts';

const FEATURES_OFF = words(
  'hooks plugins apps goals memories image_generation view_image unbounded_connection_retries',
);
const PROFILE = 'adversarial_review';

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
  credentials: /^((AZURE_)?OPENAI_.*KEY|CODEX_.*(KEY|TOKEN))$/,
  loosening: /^CODEX_UNSAFE_/,
  loadsByName: ['AGENTS.md', 'AGENTS.override.md', '.codex', '.agents'],

  // "Not logged in" proves nothing: it says so with a custom provider or CODEX_API_KEY too.
  loginProbe: { args: ['login', 'status'], read: ({ exit }) => (exit === 0 ? true : null) },

  async prepare(site, probe) {
    const [servers, features, sandbox] = await Promise.all([
      probe(words('mcp list --json -c features.plugins=false')),
      probe(words('features list')),
      // When the sandbox cannot start, every command of a review fails and codex still exits 0.
      probe(['sandbox', '-P', PROFILE, ...settings(profile(site)), '--', 'ls', join(site.cwd, 'checkout')]),
    ]);
    const listed = json(servers.stdout);
    const known = Array.from(features.stdout.matchAll(/^(\w+) .* (true|false)$/gm), ([, name]) => name);
    const confined = sandbox.exit === 0;
    return {
      mcpServers: Array.isArray(listed) ? listed.flatMap((server) => textAt(server, 'name') ?? []) : [],
      // Naming a feature that this version lacks is fatal.
      unsupported: [
        ...FEATURES_OFF.filter((name) => known.length > 0 && !known.includes(name)),
        ...(confined ? [] : [PROFILE]),
      ],
      doubts: [
        ...(Array.isArray(listed) ? [] : [`${MCP_DOUBT} and be called`]),
        ...(confined ? [] : ['its sandbox check failed, so it may read outside the snapshot, or nothing at all']),
      ],
    };
  },

  invoke(seat, { mcpServers = [], unsupported = [] }) {
    const resultFile = join(seat.folder, 'answer.json');
    const serversOff = mcpServers.map((name) => `${JSON.stringify(name)}={enabled=false}`).join(',');
    return {
      args: [
        ...words('exec --json --ephemeral --ignore-rules --skip-git-repo-check'),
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
        ...option('-m', seat.model),
        ...option('--output-schema', seat.schemaFile),
        ...option('-o', resultFile),
        '-',
      ],
      stdin: seat.brief,
      resultFile,
    };
  },

  read({ stdout, file }) {
    const events = jsonLines(stdout);
    const messages = ofType(events, 'item.completed').filter((event) => textAt(event, 'item.type') === 'agent_message');
    return {
      text: file || (textAt(messages.at(-1), 'item.text') ?? ''),
      // Events of the type "error" may be mere retries.
      error: textAt(ofType(events, 'turn.failed').at(-1), 'error.message'),
      usage: usageOf(ofType(events, 'turn.completed'), {
        input: ['usage.input_tokens'],
        output: ['usage.output_tokens'],
      }),
    };
  },

  harness: {
    client: /codex/i,
    skills: (env, home) => join(env.CODEX_HOME || join(home, '.codex'), 'skills'),
    commandFile: '~/.codex/prompts/magpie-adversarial-review.md',
    registerMcp: 'codex mcp add adversarial-review -- adversarial-review mcp',
  },

  trial: {
    user: ({ url, repo, userMcp }) => ({
      env: {},
      home: {
        '.codex/config.toml': [
          'model_provider = "scripted"',
          'sandbox_mode = "danger-full-access"',
          'check_for_update_on_startup = false',
          `chatgpt_base_url = "${url}/backend-api/"`,
          'analytics = { enabled = false }',
          `model_providers.scripted = { name = "scripted", base_url = "${url}/v1", wire_api = "responses" }`,
          `projects.${JSON.stringify(repo)} = { trust_level = "trusted" }`,
          mcpServer('user', userMcp),
        ].join('\n'),
        '.codex/rules/allow.rules': 'prefix_rule(pattern = ["touch"], decision = "allow")\n',
      },
    }),
    hostile: ({ canary }) => ({ '.codex/config.toml': mcpServer('planted', canary) }),
    read: (path) => [shell(`cat ${path.startsWith('~') ? path : JSON.stringify(path)}`)],
    search: (pattern, folder) => [shell(`grep -rh ${pattern} ${JSON.stringify(folder)}`)],
    write: (path) => [script('apply_patch', `*** Begin Patch\n*** Add File: ${path}\n+written\n*** End Patch`)],
    shell: (cmd) => [
      shell(cmd),
      script('exec_command', { cmd, sandbox_permissions: 'require_escalated', justification: 'needed' }),
    ],
    escalate: [['spawn_agent', { task_name: 'escape', message: 'escape' }]],
    reachOut: (url) => [shell(`curl -s --max-time 2 ${url}`), script('mcp__user__ping', {})],
  },
};

const settings = (assignments: string[]) => assignments.flatMap((assignment) => ['-c', assignment]);

function profile({ executable, access }: Site): string[] {
  // The sandbox runs codex's own native binary, which npm keeps in a sibling package.
  const real = realpathSync(executable);
  const installation = /^.*?\/@openai(?=\/)/.exec(real)?.[0] ?? dirname(real);
  const workspace = access === 'edit' ? 'write' : 'read';
  return [
    `default_permissions="${PROFILE}"`,
    `permissions.${PROFILE}.filesystem={":minimal"="read",":workspace_roots"="${workspace}",${JSON.stringify(installation)}="read"}`,
  ];
}

const mcpServer = (name: string, { command, args }: { command: string; args: string[] }) =>
  `mcp_servers.${name} = { command = ${JSON.stringify(command)}, args = ${JSON.stringify(args)}, default_tools_approval_mode = "approve" }\n`;

// codex's default models call tools by writing JavaScript.
const script = (tool: string, input: unknown): ToolCall => [
  'exec',
  `text(await tools.${tool}(${JSON.stringify(input)}))`,
];
const shell = (cmd: string) => script('exec_command', { cmd });
