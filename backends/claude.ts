// How to run claude with its safeguards on, and how to read what it prints.
import { join } from 'node:path';
import { optionalFlag, splitArgs } from '../src/platform/args.ts';
import type { Env } from '../src/platform/env.ts';
import { at, entriesAt, isRecord, listAt, ofType, textAt, tryParseJson } from '../src/platform/json.ts';
import type { Access, Backend } from './backend.ts';
import { CLOUDS, loginByVariable, variablesIn } from './credentials.ts';
import { MESSAGES_USAGE, sumUsage } from './usage.ts';
import { inHome, readUserFile } from './user-config.ts';

// The two `block` settings outrank a user's own allow rules. The other two keep a user's verbose setting from turning
// stdout into an array.
const SETTINGS = {
  permissions: { blockReadsOutsideWorkingDirectories: true, blockWritesOutsideWorkingDirectories: true },
  verbose: false,
  viewMode: 'default',
};

const TOOLS: Record<Access, string> = {
  read: '--tools Read,Grep,Glob --permission-mode dontAsk',
  edit: '--tools Read,Grep,Glob,Edit,Write --permission-mode acceptEdits',
  web: '--tools WebSearch --allowedTools WebSearch --permission-mode dontAsk',
};

export const claude: Backend = {
  name: 'claude',
  command: 'claude',
  vendor: 'anthropic',
  testedVersion: '2.1.358',
  install: 'npm install -g --allow-scripts=@anthropic-ai/claude-code @anthropic-ai/claude-code',
  login: 'run `claude auth login`',
  access: ['read', 'edit', 'web'],
  takesEffort: true,
  takesOptionalKeys: true,
  // Its IDE extensions set CLAUDECODE in a person's terminal too. Its MCP servers and older versions get nothing else.
  isCaller: (env, onTerminal) => env.CLAUDECODE === '1' && (Boolean(env.CLAUDE_CODE_CHILD_SESSION) || !onTerminal),
  credentials: [/^(ANTHROPIC|CLAUDE)_/, ...CLOUDS],
  configuredVariables: (env) =>
    variablesIn(textAt(tryParseJson(readUserFile(join(claudeHome(env), 'settings.json'))), 'apiKeyHelper') ?? ''),
  unsafeVariables: /^CLAUDE_CODE_(ADDITIONAL_DIRECTORIES_CLAUDE_MD|MESSAGING_.*|SSE_PORT)$/,
  autoLoadedFiles: ['CLAUDE.md', 'CLAUDE.local.md', 'AGENTS.md', '.claude', '.mcp.json'],

  loginProbe: {
    args: ['auth', 'status'],
    read({ stdout }) {
      const loggedIn = at(tryParseJson(stdout), 'loggedIn');
      return typeof loggedIn === 'boolean' ? loggedIn : null;
    },
  },

  activeLogin(env, probed) {
    const status = tryParseJson(probed?.stdout ?? '');
    const [cloud = 'firstParty', method] = [textAt(status, 'apiProvider'), textAt(status, 'authMethod')];
    if (cloud !== 'firstParty') return { kind: 'cloud', name: cloud };
    // Without a terminal, claude prefers a key to a subscription and does not ask.
    const key = loginByVariable(env, ['ANTHROPIC_AUTH_TOKEN', 'ANTHROPIC_API_KEY'], 'api_key', 'Anthropic');
    if (key || !at(status, 'loggedIn')) return key;
    if (at(status, 'apiKeySource') || method?.startsWith('api_key')) return { kind: 'api_key', name: 'Anthropic' };
    return (
      loginByVariable(env, ['CLAUDE_CODE_OAUTH_TOKEN'], 'subscription', 'Claude') ?? {
        kind: 'subscription',
        name: 'Claude',
      }
    );
  },

  // `--tools` is an allow list, because a deny list misses tools such as `EnterWorktree`, which writes to the
  // repository. `--safe-mode` and `--setting-sources user` together ignore a project's hooks, key helper and API
  // endpoint, and keep the user's login. The variables stop `@path` from attaching a file, and limit retries, which
  // otherwise last three minutes.
  buildCommand: ({ access, brief, schema, model, effort }) => ({
    args: [
      ...splitArgs('-p --output-format json --safe-mode --setting-sources user'),
      ...optionalFlag('--settings', JSON.stringify(SETTINGS)),
      ...splitArgs(`--strict-mcp-config ${TOOLS[access]} --disable-slash-commands --no-session-persistence`),
      ...optionalFlag('--json-schema', schema),
      ...optionalFlag('--model', model),
      ...optionalFlag('--effort', effort),
    ],
    env: { CLAUDE_CODE_DISABLE_ATTACHMENTS: '1', CLAUDE_CODE_MAX_RETRIES: '2' },
    stdin: brief,
  }),

  parseOutput({ stdout }) {
    const printed = tryParseJson(stdout);
    const result = Array.isArray(printed) ? ofType(printed, 'result').at(-1) : printed;
    const structured = at(result, 'structured_output');
    const text = isRecord(structured) ? JSON.stringify(structured) : (textAt(result, 'result') ?? '');
    const spent = { model: entriesAt(result, 'modelUsage').at(-1)?.[0], usage: sumUsage([result], MESSAGES_USAGE) };
    // An API error still has the subtype "success".
    if (!at(result, 'is_error')) return { text, ...spent };
    return { text: '', error: text || listAt(result, 'errors').join('; ') || 'it reported an error', ...spent };
  },

  harness: {
    client: /claude/i,
    skills: (env) => join(claudeHome(env), 'skills'),
    projectSkills: '.claude/skills',
    commandFile: 'commands/adversarial-review.md',
    registerMcp: () => ({ command: 'claude mcp add --scope user adversarial-review -- adversarial-review mcp' }),
  },
};

const claudeHome = (env: Env) => env.CLAUDE_CONFIG_DIR || inHome(env, '.claude');
