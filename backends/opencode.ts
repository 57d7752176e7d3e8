// How to run opencode with its safeguards on, and how to read what it prints.

import { join } from 'node:path';
import { optionalFlag, splitArgs } from '../src/platform/args.ts';
import type { Env } from '../src/platform/env.ts';
import { at, describeToolCall, jsonLines, ofType, textAt } from '../src/platform/json.ts';
import type { Backend } from './backend.ts';
import { ANY_PROVIDER } from './credentials.ts';
import { refuseIfAncestorHas } from './safeguards.ts';
import { sumUsage } from './usage.ts';
import { inHome, readUserFile } from './user-config.ts';

const AGENT = 'adversarial-review';

export const opencode: Backend = {
  name: 'opencode',
  command: 'opencode',
  vendor: 'opencode',
  testedVersion: '1.19.5',
  install: 'npm install -g --allow-scripts=opencode-ai opencode-ai',
  login: 'run `opencode auth login`',
  caveat: "with no login of yours, it sends the change to opencode.ai's free model",
  access: ['read'],
  takesEffort: true,
  // It sets OPENCODE_TERMINAL in the terminals that it opens for a person.
  isCaller: (env, onTerminal) => env.OPENCODE === '1' && !(onTerminal && env.OPENCODE_TERMINAL),
  credentials: [/^OPENCODE_/, ...ANY_PROVIDER],
  configuredVariables,
  unsafeVariables: /^OPENCODE_(PERMISSION|AUTO_SHARE|EXPERIMENTAL.*|ENABLE_.*)$/,
  autoLoadedFiles: ['AGENTS.md', 'CONTEXT.md', '.opencode', 'opencode.json', 'opencode.jsonc'],

  // It runs an ancestor's plugins despite `--pure`, and may read all of a repository that encloses it, even the user's.
  probe: async (launch) => ({
    refusal:
      refuseIfAncestorHas(launch, ['.opencode', 'opencode.json', 'opencode.jsonc']) ??
      refuseIfAncestorHas({ ...launch, env: {} }, ['.git']),
  }),

  buildCommand: ({ cwd, env, brief, model, effort }) => ({
    args: [
      ...splitArgs('run --pure --title review --format json --print-logs --log-level INFO'),
      ...optionalFlag('--dir', cwd),
      ...optionalFlag('--model', model),
      ...optionalFlag('--variant', effort),
    ],
    env: {
      OPENCODE_DISABLE_PROJECT_CONFIG: '1',
      OPENCODE_DISABLE_CLAUDE_CODE: '1',
      OPENCODE_DISABLE_EXTERNAL_SKILLS: '1',
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DB: ':memory:',
      OPENCODE_CONFIG_CONTENT: JSON.stringify(config(env)),
    },
    stdin: brief,
  }),

  // It retries five times, and waits as long as the provider asks, which may be hours.
  retriedErrors(stderr) {
    const lastStep = stderr.slice(stderr.lastIndexOf(' message=process ') + 1);
    const errors = lastStep.matchAll(/ message="stream error" .* small=false .*?error\.error="(.*)"/g);
    return Array.from(errors, ([, message = '']) => message);
  },

  parseOutput({ exit, stdout, stderr }) {
    const events = jsonLines(stdout);
    const lastStep = events.slice(events.lastIndexOf(ofType(events, 'step_start').at(-1)) + 1);
    const finishes = ofType(events, 'step_finish');
    const reason = textAt(finishes.at(-1), 'part.reason') ?? 'stop';
    return {
      text: ofType(lastStep, 'text')
        .map((event) => textAt(event, 'part.text'))
        .join(''),
      error:
        exit === 0 && reason !== 'stop'
          ? `it stopped early (${reason})`
          : failure(ofType(events, 'error').at(-1), stderr),
      model: /modelID=(\S+) .{0,200}small=false/.exec(stderr)?.[1],
      opened: ofType(events, 'tool_use').map((event) => describeToolCall(event, 'part.tool', 'part.state.input')),
      usage: sumUsage(finishes, {
        input: ['part.tokens.input', 'part.tokens.cache.read', 'part.tokens.cache.write'],
        output: ['part.tokens.output', 'part.tokens.reasoning'],
        cost: 'part.cost',
      }),
    };
  },
};

function configuredVariables(env: Env): string[] {
  const folder = join(env.XDG_CONFIG_HOME || inHome(env, '.config'), 'opencode');
  const files = [join(folder, 'opencode.json'), join(folder, 'opencode.jsonc'), env.OPENCODE_CONFIG ?? ''];
  const references = files
    .map(readUserFile)
    .join('\n')
    .matchAll(/"apiKey"\s*:\s*"\{env:(\w+)\}/g);
  return Array.from(references, ([, name = '']) => name);
}

// The last matching rule wins. An unknown `--agent` would fall back to the full one; an unknown default is an error.
const config = (env: Env) => ({
  agent: {
    [AGENT]: {
      mode: 'primary',
      permission: {
        '*': 'deny',
        read: { '*': 'allow', 'mcp:*': 'deny' },
        grep: 'allow',
        glob: 'allow',
        external_directory: {
          '*': 'deny',
          [`${env.XDG_DATA_HOME || '~/.local/share'}/opencode/tool-output/*`]: 'deny',
        },
      },
    },
  },
  default_agent: AGENT,
  lsp: false,
  formatter: false,
  snapshot: false,
  autoupdate: false,
  compaction: { auto: false },
});

function failure(event: unknown, stderr: string): string | undefined {
  if (!event) return stderr.includes('opencode run [message..]') ? 'unknown option' : undefined;
  const message = textAt(event, 'error.data.message') ?? '';
  // The real cause of a "server error" is only in the log.
  if (message.startsWith('Unexpected server error'))
    return /message=failed .{0,200}?error="([^"]*)/.exec(stderr)?.[1] ?? message;
  const status = at(event, 'error.data.statusCode');
  return typeof status === 'number' ? `${message} (status ${status})` : message;
}
