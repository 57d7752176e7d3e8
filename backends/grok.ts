// How to run grok with its safeguards on, and how to read what it prints.
import { join } from 'node:path';
import { optionalFlag, quoteForShell, splitArgs } from '../src/platform/args.ts';
import type { Env } from '../src/platform/env.ts';
import { at, entriesAt, isRecord, textAt, tryParseJson } from '../src/platform/json.ts';
import type { Backend, CallInput } from './backend.ts';
import { loginByVariable } from './credentials.ts';
import { MESSAGES_USAGE, sumUsage } from './usage.ts';
import { inHome, providerVariables, readUserToml } from './user-config.ts';

// Given a name that it does not know, `--tools` allows every tool, so the deny rules are a second safeguard.
const READ = { tools: 'read_file,grep,list_dir', rules: '--deny Bash --deny Edit --deny Write' };
const EDIT = {
  tools: 'read_file,grep,list_dir,write,search_replace',
  rules: '--deny Bash --allow Edit(./**) --allow Write(./**)',
};

const BORROWED_SETTINGS = ['CLAUDE', 'CURSOR'].flatMap((owner) =>
  splitArgs('SKILLS RULES AGENTS MCPS HOOKS').map((kind) => [`GROK_${owner}_${kind}_ENABLED`, 'false']),
);

// No flag of grok confines reads, so this hook does. grok trims and unquotes a path after the hook has seen it, so a
// path that it might rewrite is refused, as is any tool or argument that we do not know.
const GUARD = String.raw`import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
const [root, tools] = process.argv.slice(2);
const PATHS = ['target_file', 'target_directory', 'file_path', 'path', 'glob'];
const OTHERS = 'offset limit pattern type output_mode head_limit multiline -A -B -C -i content old_string new_string replace_all';
const { toolName, toolInput, toolInputTruncated, cwd } = JSON.parse(readFileSync(0, 'utf8'));
const inside = (path) =>
  !/^[~\s'"\x60]|[\s'"\x60]$|[\\\p{Cc}]|(^|\/)\.\.(\/|$)|^\w+:/u.test(path) && (resolve(cwd, path) + '/').startsWith(root + '/');
const allowed = ([key, value]) =>
  value === null || (PATHS.includes(key) ? inside(value) : OTHERS.split(' ').includes(key));
if (toolInputTruncated || !tools.split(',').includes(toolName) || !Object.entries(toolInput).every(allowed)) {
  console.error('Only plain paths under the working directory are allowed.');
  process.exit(2);
}
`;

export const grok: Backend = {
  name: 'grok',
  command: 'grok',
  vendor: 'xai',
  testedVersion: '1.0.41',
  install: 'npm install -g --allow-scripts=@xai-official/grok @xai-official/grok',
  login: 'run `grok login`',
  access: ['read', 'edit'],
  takesEffort: true,
  isCaller: (env) => Boolean(env.GROK_SESSION_ID) || env.GROK_AGENT === '1',
  credentials: [/^(XAI|GROK)_/],
  // Without the key that a custom model names, grok would send its xAI login to that model's address.
  configuredVariables: (env) =>
    ['config.toml', 'managed_config.toml'].flatMap((name) =>
      providerVariables(readUserToml(join(grokHome(env), name))),
    ),
  unsafeVariables: /^GROK_(AGENT|SANDBOX|SUBAGENTS|WEB_FETCH)$/,
  autoLoadedFiles: ['AGENT.md', '.grok', '.cursor', '.cursorrules', '.envrc'],

  loginProbe: {
    args: ['models'],
    read: ({ stdout }) => (stdout.startsWith('You are not') ? false : stdout.startsWith('You are ') || null),
  },

  activeLogin(env, probed) {
    const config = readUserToml(join(grokHome(env), 'config.toml'));
    const name = textAt(config, 'models.default') ?? '';
    const model = Object.fromEntries(entriesAt(config, 'model'))[name];
    // The key of the default model outranks a stored login, which outranks XAI_API_KEY.
    const keys = [at(model, 'env_key')].flat().filter((key) => typeof key === 'string');
    const own = loginByVariable(env, keys, 'provider', name);
    if (own || at(model, 'api_key')) return own ?? { kind: 'provider', name };
    if (probed?.stdout.startsWith('You are logged in')) return { kind: 'subscription', name: 'Grok' };
    return loginByVariable(env, ['XAI_API_KEY', 'GROK_CODE_XAI_API_KEY'], 'api_key', 'xAI');
  },

  // Neither a backslash nor a zero-width space stops grok from attaching the file.
  briefNote:
    'Every at sign above was replaced by the full-width \uFF20 in transit. The real text has the ordinary one.',
  escaping: {
    escape: (brief) => brief.replaceAll('@', '\uFF20'),
    unescape: (reply) => reply.replace(/\uFF20|\\uFF20/gi, '@'),
  },

  // Without `--verbatim`, grok cuts a prompt at about 99 kB. The variables turn its check of a folder's trust back on,
  // and stop it from loading claude's and Cursor's settings and from sending a second copy of the conversation. They
  // also limit retries, which otherwise last over eight minutes.
  buildCommand(seat) {
    const { tools, rules } = seat.access === 'edit' ? EDIT : READ;
    const [agent, guard] = [join(seat.folder, 'reviewer.md'), join(seat.folder, 'guard.mjs')];
    return {
      args: [
        ...optionalFlag('--agent', agent),
        ...splitArgs(`--tools ${tools} --disallowed-tools search_tool,use_tool --no-subagents --disable-web-search`),
        ...splitArgs(`--permission-mode dontAsk ${rules} --deny WebFetch --deny MCPTool`),
        ...splitArgs('--no-auto-update --no-leader --verbatim --output-format json'),
        ...optionalFlag('--json-schema', seat.schema),
        ...optionalFlag('--prompt-file', seat.briefFile),
        ...optionalFlag('-m', seat.model),
        ...optionalFlag('--reasoning-effort', seat.effort),
      ],
      env: {
        GROK_FOLDER_TRUST: '1',
        GROK_MEMORY: '0',
        GROK_TURN_SUMMARY: '0',
        GROK_WORKFLOWS: '0',
        GROK_MANAGED_MCPS_ENABLED: '0',
        GROK_MAX_RETRIES: '2',
        ...Object.fromEntries(BORROWED_SETTINGS),
      },
      files: { [agent]: agentFile(seat, guard, tools), [guard]: GUARD },
    };
  },

  parseOutput({ stdout }) {
    const printed = tryParseJson(stdout);
    if (at(printed, 'type') === 'error') return { text: '', error: textAt(printed, 'message') };
    const [structured, stopReason] = [at(printed, 'structuredOutput'), textAt(printed, 'stopReason') ?? 'end_turn'];
    return {
      text: isRecord(structured) ? JSON.stringify(structured) : (textAt(printed, 'text') ?? ''),
      // A tool call that needs approval ends the run, with exit 0.
      error: stopReason === 'end_turn' ? undefined : `it stopped early (${stopReason})`,
      model: entriesAt(printed, 'modelUsage').at(-1)?.[0],
      usage: sumUsage([printed], MESSAGES_USAGE),
    };
  },

  harness: {
    client: /grok/i,
    skills: (env) => join(grokHome(env), 'skills'),
    projectSkills: '.grok/skills',
    commandFile: '~/.grok/skills/adversarial-review/SKILL.md',
    registerMcp: () => ({ command: 'grok mcp add adversarial-review -- adversarial-review mcp' }),
  },
};

const grokHome = (env: Env) => env.GROK_HOME || inHome(env, '.grok');

function agentFile({ cwd }: CallInput, guard: string, tools: string): string {
  // A hook that crashes lets the call through, hence the `|| exit 2`.
  const command = `${[process.execPath, guard, cwd, tools].map(quoteForShell).join(' ')} || exit 2`;
  const hooks = { PreToolUse: [{ hooks: [{ type: 'command', timeout: 60, command }] }] };
  return `---\nname: reviewer\ndescription: Confined reviewer\nagentsMd: false\ndiscoverSkills: false\nhooks: ${JSON.stringify(hooks)}\n---\n`;
}
