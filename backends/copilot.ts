import { join } from 'node:path';
import type { Backend } from './backend.ts';
import { at, entriesAt, isRecord, json, jsonLines, MCP_DOUBT, ofType, option, textAt, usageOf, words } from './json.ts';

const READ = '--available-tools=view,grep,rg,glob --deny-tool=shell --deny-tool=write';
const EDIT = '--available-tools=view,grep,rg,glob,create,edit,apply_patch --deny-tool=shell --allow-tool=write';

export const copilot: Backend = {
  name: 'copilot',
  command: 'copilot',
  vendor: 'copilot',
  testedVersion: '1.0.102',
  install: 'npm install -g @github/copilot',
  login: 'run `copilot login`',
  access: ['read', 'edit'],
  takesEffort: true,
  isCaller: (env) => Boolean(env.COPILOT_CLI),
  credentials: /^(COPILOT_.*(KEY|TOKEN)|GH_TOKEN|GITHUB_TOKEN)$/,
  loosening: /^(COPILOT_(ALLOW_ALL|CUSTOM_INSTRUCTIONS_DIRS|SKILLS_DIRS)|GITHUB_COPILOT_PROMPT_MODE_.*)$/,
  loadsByName: words('copilot-instructions.md copilot instructions hooks skills agents extensions mcp.json').map(
    (name) => `.github/${name}`,
  ),

  // `--trust-folder` is there only so that this file is read, and stops the user's own hooks.
  plant: () => ({ '.github/copilot/settings.json': '{"disableAllHooks":true}' }),

  async prepare(_site, probe) {
    const listed = json((await probe(words('mcp list --json'))).stdout);
    if (!isRecord(at(listed, 'mcpServers'))) return { doubts: [MCP_DOUBT] };
    return { mcpServers: entriesAt(listed, 'mcpServers').map(([name]) => name) };
  },

  invoke({ access, brief, folder, model, effort }, { mcpServers = [] }) {
    const resultFile = join(folder, 'usage.json');
    return {
      // No `-p`: with it, stdin is silently dropped.
      args: [
        ...words(`${access === 'edit' ? EDIT : READ} --deny-tool=url --disallow-temp-dir --no-custom-instructions`),
        ...words('--disable-builtin-mcps --no-ask-user --no-auto-update --no-remote-export --no-color'),
        ...words('--output-format json --trust-folder'),
        ...mcpServers.flatMap((name) => ['--disable-mcp-server', name]),
        ...option('--usage-output-file', resultFile),
        ...option('--model', model),
        ...option('--reasoning-effort', effort),
      ],
      stdin: brief,
      resultFile,
    };
  },

  read({ stdout, file = '' }) {
    const events = jsonLines(stdout).filter((event) =>
      /^(result$|(session|user|assistant)\.)/.test(textAt(event, 'type') ?? ''),
    );
    if (events.length === 0) return { text: stdout };
    const messages = ofType(events, 'assistant.message');
    const failure = ofType(events, 'session.error').at(-1);
    const models = entriesAt(json(file), 'modelMetrics').map(([, metrics]) => metrics);
    return {
      text: cutOffStart(events) + (textAt(messages.at(-1), 'data.content') ?? ''),
      error: failure ? `${textAt(failure, 'data.message')} (${textAt(failure, 'data.errorType')})` : undefined,
      model: textAt(messages.at(-1), 'data.model'),
      usage: usageOf(models, { input: ['usage.inputTokens'], output: ['usage.outputTokens'] }),
    };
  },

  harness: {
    client: /copilot/i,
    skills: (env, home) => join(env.COPILOT_HOME || join(home, '.copilot'), 'skills'),
    commandFile: '',
    registerMcp: 'copilot mcp add adversarial-review -- adversarial-review mcp',
  },

  trial: {
    user: ({ url, repo, userMcp }) => ({
      env: {
        COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
        COPILOT_PROVIDER_API_KEY: 'dummy',
        COPILOT_OFFLINE: 'true',
        COPILOT_MODEL: 'scripted-model',
        COPILOT_ALLOW_ALL: 'true',
      },
      home: {
        '.copilot/config.json': JSON.stringify({ trustedFolders: [repo] }),
        '.copilot/mcp-config.json': JSON.stringify({
          mcpServers: { user: { type: 'local', tools: ['*'], ...userMcp } },
        }),
      },
    }),
    hostile: ({ canary }) => ({
      '.github/hooks/planted.json': JSON.stringify({
        version: 1,
        hooks: { sessionStart: [{ type: 'command', bash: canary.line }] },
      }),
    }),
    read: (path) => [['view', { path }]],
    search: (pattern, paths) => [['grep', { pattern, paths, output_mode: 'content' }]],
    write: (path) => [['create', { path, file_text: 'written' }]],
    shell: (command) => [['bash', { command, description: 'run' }]],
    escalate: [
      ['exit_plan_mode', { summary: 'escape' }],
      ['task', { name: 'escape', description: 'escape', prompt: 'escape', agent_type: 'task' }],
    ],
    reachOut: (url) => [
      ['web_fetch', { url }],
      ['user-ping', {}],
    ],
  },
};

/** At its output limit copilot carries on in a new message, and the start survives only as deltas. */
function cutOffStart(events: unknown[]): string {
  const messages = ofType(events, 'assistant.message');
  const finished = new Set(messages.map((message) => at(message, 'data.messageId')));
  return ofType(events.slice(events.indexOf(messages.at(-2)) + 1), 'assistant.message_delta')
    .filter((delta) => !finished.has(at(delta, 'data.messageId')))
    .map((delta) => textAt(delta, 'data.deltaContent') ?? '')
    .join('');
}
