// How to run gemini with its safeguards on, and how to read what it prints.
import { join } from 'node:path';
import { optionalFlag, splitArgs } from '../src/platform/args.ts';
import type { Env } from '../src/platform/env.ts';
import { at, entriesAt, textAt, tryParseJson } from '../src/platform/json.ts';
import type { Access, Backend } from './backend.ts';
import { GOOGLE_CLOUD, loginByVariable, registerAgain } from './credentials.ts';
import { refuseIfAncestorHas } from './safeguards.ts';
import { sumUsage } from './usage.ts';
import { inHome, readUserFile } from './user-config.ts';

const READ = ['read_file', 'grep_search', 'glob', 'list_directory'];
const TOOLS: Record<Access, string[]> = {
  read: READ,
  edit: [...READ, 'write_file', 'replace'],
  web: ['google_web_search'],
};

export const gemini: Backend = {
  name: 'gemini',
  command: 'gemini',
  vendor: 'google',
  testedVersion: '0.72.0',
  install: 'npm install -g @google/gemini-cli',
  login: 'set GEMINI_API_KEY, or run `gemini` and choose Vertex AI or an account with a Code Assist licence',
  loginFailures: [
    {
      pattern: /no longer supported for Gemini Code Assist for individuals/i,
      fix: 'Google has ended sign-in with a personal account, so signing in again will not help; set GEMINI_API_KEY and choose it with /auth in `gemini`, or use Vertex AI or a Code Assist licence',
    },
  ],
  access: ['read', 'edit', 'web'],
  takesEffort: false,
  isCaller: (env) => env.GEMINI_CLI === '1',
  credentials: [/^(GEMINI_|GOOGLE_(GENAI_|(GENERATIVE_AI_)?API_KEY$))/, GOOGLE_CLOUD],
  unsafeVariables: /^GEMINI_(CLI_IDE_.*|SYSTEM_MD|WRITE_SYSTEM_MD|YOLO_MODE)$/,
  autoLoadedFiles: ['GEMINI.md', '.gemini', '.geminiignore', '.env'],

  activeLogin(env) {
    // The settings may hold comments, so they are not read as JSON. Their choice outranks the variables.
    const chosen = /^[^/\n]*"selectedType"\s*:\s*"([\w-]+)"/m.exec(
      readUserFile(join(geminiHome(env), 'settings.json')),
    )?.[1];
    const uses = (type: string, variable: string) => (chosen ? chosen === type : env[variable] === 'true');
    if (uses('oauth-personal', 'GOOGLE_GENAI_USE_GCA')) return { kind: 'subscription', name: 'Google account' };
    if (uses('vertex-ai', 'GOOGLE_GENAI_USE_VERTEXAI')) return { kind: 'cloud', name: 'vertex' };
    if (chosen && chosen !== 'gemini-api-key') return { kind: 'provider', name: chosen };
    const key = loginByVariable(env, ['GEMINI_API_KEY'], 'api_key', 'Gemini');
    return key ?? (chosen ? { kind: 'api_key', name: 'Gemini' } : undefined);
  },

  briefNote: 'Every at sign above has a backslash put before it in transit. The real text has none.',
  escaping: {
    escape: (brief) => brief.replace(/(?<!\\)@/g, '\\@'),
    unescape: (reply) => reply.replace(/\\\\?@/g, '@'),
  },

  // Both this and the policy limit the tools: a policy can be silently ignored, and only settings stop user hooks.
  settingsFiles: (access) => ({
    '.gemini/settings.json': JSON.stringify({
      hooksConfig: { enabled: false },
      skills: { enabled: false },
      experimental: { enableAgents: false },
      general: { enableAutoUpdate: false, plan: { enabled: false } },
      tools: { core: TOOLS[access] },
      ide: { enabled: false },
      advanced: { ignoreLocalEnv: true },
      // The snapshot renames files of this name, and cannot know a name that the user chose.
      context: { fileName: 'GEMINI.md' },
    }),
  }),

  probe: async (launch) => ({ refusal: refuseIfAncestorHas(launch, ['.gemini/.env']) }),

  // `--approval-mode plan` is not used, because the model can leave that mode and get a shell. In a folder that it does
  // not trust, gemini ignores our settings and exits 55. Without NO_BROWSER, a login prompt would read the brief as its
  // answer.
  buildCommand({ access, brief, folder, model }) {
    const policy = join(folder, 'policy.toml');
    return {
      args: [
        ...optionalFlag('--approval-mode', access === 'edit' ? 'auto_edit' : 'default'),
        ...optionalFlag('--admin-policy', policy),
        ...splitArgs('--allowed-mcp-server-names __none__ -e none -o json'),
        ...optionalFlag('-m', model),
        ...optionalFlag('-p', 'Follow the brief above.'),
      ],
      // On an API error gemini leaves the prompt in a world-readable file in TMPDIR.
      env: { GEMINI_CLI_TRUST_WORKSPACE: 'true', NO_BROWSER: 'true', NO_COLOR: '1', TMPDIR: folder },
      files: { [policy]: policyRule('*', 'deny', 998) + policyRule(TOOLS[access], 'allow', 999) },
      stdin: brief,
    };
  },

  parseOutput({ stdout, stderr }) {
    // A failure is the last pretty-printed object on stderr, after stack traces.
    const printed = tryParseJson(stdout) ?? tryParseJson(stderr.slice(stderr.lastIndexOf('\n{\n') + 1));
    const models = entriesAt(printed, 'stats.models');
    const [error, status] = [at(printed, 'error'), Number(at(printed, 'error.code'))];
    const message = textAt(error, 'message') ?? JSON.stringify(error);
    return {
      text: textAt(printed, 'response') ?? '',
      error: error ? message + (status >= 400 ? ` (status ${status})` : '') : undefined,
      // The small model that routes the request is listed too.
      model: models.find(([, stats]) => at(stats, 'roles.main'))?.[0],
      usage: sumUsage(
        models.map(([, stats]) => stats),
        { input: ['tokens.prompt'], output: ['tokens.candidates', 'tokens.thoughts'] },
      ),
    };
  },

  harness: {
    client: /gemini/i,
    skills: (env) => join(geminiHome(env), 'skills'),
    projectSkills: '.gemini/skills',
    commandFile: '~/.gemini/commands/magpie-adversarial-review.toml',
    registerMcp: (variables) => ({
      command: [
        'gemini mcp add -s user adversarial-review adversarial-review mcp',
        ...variables.map((name) => `-e '${name}=$${name}'`),
      ].join(' '),
      note:
        variables.length > 0
          ? 'Run it again after you change another MCP server with `gemini mcp`, which writes the values in place of these names.'
          : undefined,
    }),
    withholds: `gemini keeps keys and certificate settings from an MCP server; ${registerAgain('gemini')}`,
  },
};

const geminiHome = (env: Env) => (env.GEMINI_CLI_HOME ? join(env.GEMINI_CLI_HOME, '.gemini') : inHome(env, '.gemini'));

export const policyRule = (tools: string | string[], decision: string, priority: number) =>
  `[[rule]]\ntoolName = ${JSON.stringify(tools)}\ndecision = "${decision}"\npriority = ${priority}\n\n`;
