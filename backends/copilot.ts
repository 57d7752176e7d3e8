// How to run copilot with its safeguards on, and how to read what it prints.
import { join } from 'node:path';
import { optionalFlag, splitArgs } from '../src/platform/args.ts';
import {
  at,
  describeToolCall,
  entriesAt,
  isRecord,
  jsonLines,
  ofType,
  textAt,
  tryParseJson,
} from '../src/platform/json.ts';
import type { Backend } from './backend.ts';
import { loginByVariable, variablesIn } from './credentials.ts';
import { MCP_UNLISTED } from './safeguards.ts';
import { sumUsage } from './usage.ts';
import { inHome } from './user-config.ts';

const READ = '--available-tools=view,grep,rg,glob --deny-tool=shell --deny-tool=write';
const EDIT = '--available-tools=view,grep,rg,glob,create,edit,apply_patch --deny-tool=shell --allow-tool=write';

// It removes these even from a server whose registration names them.
const ALWAYS_WITHHELD = ['ANTHROPIC_API_KEY', 'OPENAI_API_KEY'];
const WITHHOLDS = `copilot keeps ${ALWAYS_WITHHELD.join(' and ')} from its shell and its MCP servers; use a stored login, or CLAUDE_CODE_OAUTH_TOKEN and CODEX_API_KEY`;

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
  credentials: [/^COPILOT_/, /^(GH|GITHUB)_TOKEN$/],
  configuredVariables: (env) => variablesIn(env.COPILOT_PROVIDER_API_KEY_COMMAND ?? ''),
  unsafeVariables: /^(COPILOT_(ALLOW_ALL|CUSTOM_INSTRUCTIONS_DIRS|SKILLS_DIRS)|GITHUB_COPILOT_PROMPT_MODE_.*)$/,
  autoLoadedFiles: splitArgs(
    'copilot-instructions.md copilot instructions hooks skills agents extensions mcp.json',
  ).map((name) => `.github/${name}`),

  activeLogin(env) {
    // copilot has no command that tells whether a login is stored.
    if (!env.COPILOT_PROVIDER_BASE_URL)
      return loginByVariable(env, ['COPILOT_GITHUB_TOKEN', 'GH_TOKEN', 'GITHUB_TOKEN'], 'subscription', 'Copilot');
    const name = env.COPILOT_PROVIDER_TYPE || 'openai';
    const key = loginByVariable(env, ['COPILOT_PROVIDER_BEARER_TOKEN', 'COPILOT_PROVIDER_API_KEY'], 'api_key', name);
    return key ?? { kind: 'provider', name };
  },

  // `--trust-folder` is there only so that this file is read, and stops the user's own hooks.
  settingsFiles: () => ({ '.github/copilot/settings.json': '{"disableAllHooks":true}' }),

  async probe(_launch, run) {
    const listed = tryParseJson((await run(splitArgs('mcp list --json'))).stdout);
    if (!isRecord(at(listed, 'mcpServers'))) return { unverifiedSafeguards: [MCP_UNLISTED] };
    return { mcpServers: entriesAt(listed, 'mcpServers').map(([name]) => name) };
  },

  // `--available-tools` removes subagents, skills and MCP tools, and `--disallow-temp-dir` keeps copilot from reading
  // the whole temp folder. The brief goes in on stdin, because the `view` tool cannot return a file over 20 kB, and
  // `--add-dir` would run that folder's hooks. JSON output separates the reply from the model's narration.
  buildCommand({ access, brief, folder, model, effort }, { mcpServers = [] }) {
    const resultFile = join(folder, 'usage.json');
    return {
      // No `-p`: with it, stdin is silently dropped.
      args: [
        ...splitArgs(`${access === 'edit' ? EDIT : READ} --deny-tool=url --disallow-temp-dir --no-custom-instructions`),
        ...splitArgs('--disable-builtin-mcps --no-ask-user --no-auto-update --no-remote-export --no-color'),
        ...splitArgs('--output-format json --trust-folder'),
        ...mcpServers.flatMap((name) => ['--disable-mcp-server', name]),
        ...optionalFlag('--usage-output-file', resultFile),
        ...optionalFlag('--model', model),
        ...optionalFlag('--reasoning-effort', effort),
      ],
      stdin: brief,
      resultFile,
    };
  },

  parseOutput({ stdout, file = '' }) {
    const events = jsonLines(stdout).filter((event) =>
      /^(result$|(session|user|assistant|tool)\.)/.test(textAt(event, 'type') ?? ''),
    );
    if (events.length === 0) return { text: stdout };
    const messages = ofType(events, 'assistant.message');
    const failure = ofType(events, 'session.error').at(-1);
    const models = entriesAt(tryParseJson(file), 'modelMetrics').map(([, metrics]) => metrics);
    return {
      text: cutOffStart(events) + (textAt(messages.at(-1), 'data.content') ?? ''),
      error: failure ? `${textAt(failure, 'data.message')} (${textAt(failure, 'data.errorType')})` : undefined,
      model: textAt(messages.at(-1), 'data.model'),
      opened: ofType(events, 'tool.execution_start').map((event) =>
        describeToolCall(event, 'data.toolName', 'data.arguments'),
      ),
      usage: sumUsage(models, { input: ['usage.inputTokens'], output: ['usage.outputTokens'] }),
    };
  },

  harness: {
    client: /copilot/i,
    skills: (env) => join(env.COPILOT_HOME || inHome(env, '.copilot'), 'skills'),
    projectSkills: '.github/skills',
    commandFile: '',
    registerMcp: (variables) => ({
      command: 'copilot mcp add adversarial-review -- adversarial-review mcp',
      note: variables.some((name) => ALWAYS_WITHHELD.includes(name)) ? `Note that ${WITHHOLDS}.` : undefined,
    }),
    withholds: WITHHOLDS,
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
