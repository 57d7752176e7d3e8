import type { Backend } from './backend.ts';
import { at, hooksOn, json, listAt, option, PROVIDER_KEYS, textAt, usageOf, words } from './json.ts';

// Through these goose starts another CLI, some with every safeguard off, and its chat mode does not hold them.
const WRAPS_A_CLI = /^(gemini-cli|cursor-agent|claude-code|codex|.*-acp)$/i;

export const goose: Backend = {
  name: 'goose',
  command: 'goose',
  vendor: 'goose',
  testedVersion: '1.52.0',
  install: 'see https://github.com/aaif-goose/goose',
  login: 'run `goose configure`',
  caveat: 'it has no read-only tools, so it sees the diff and cannot read the tree',
  access: ['read'],
  takesEffort: true,
  isCaller: (env) => Boolean(env.AGENT_SESSION_ID),
  borrows: PROVIDER_KEYS,
  loosening: /^GOOSE_(MOIM_MESSAGE_.*|SYSTEM_PROMPT_FILE_PATH|STATUS_HOOK)$/,
  loadsByName: ['.goosehints', '.goose', '.agents'],
  notice: 'You have no tools here, so judge from the material above alone.',

  async prepare({ env }, probe) {
    const { exit, stdout } = await probe(['info', '-v']);
    const provider = env.GOOSE_PROVIDER ?? /^ *GOOSE_PROVIDER: *(\S+)/m.exec(stdout)?.[1] ?? '';
    if (WRAPS_A_CLI.test(provider))
      return { refusal: `its provider ${provider} runs another CLI unconfined; name that CLI as a reviewer instead` };
    return {
      doubts: exit === 0 ? [] : ['its provider could not be checked, and may be another CLI that runs unconfined'],
    };
  },

  invoke: ({ brief, model, effort }) => ({
    args: [
      ...words('run --no-session --no-profile --quiet --output-format json --max-turns 5 -i -'),
      ...option('--model', model),
    ],
    env: {
      GOOSE_MODE: 'chat',
      CONTEXT_FILE_NAMES: '[]',
      GOOSE_DISABLE_SESSION_NAMING: 'true',
      ...(effort && { GOOSE_THINKING_EFFORT: effort }),
    },
    stdin: brief,
  }),

  read({ stdout }) {
    const printed = json(stdout);
    if (!at(printed, 'messages')) return { text: stdout };
    const last = listAt(printed, 'messages').findLast((message) => at(message, 'role') === 'assistant');
    const text = listAt(last, 'content')
      .map((part) => textAt(part, 'text') ?? textAt(part, 'message') ?? '')
      .join('');
    // Most failures exit 0, in the assistant's voice. Only a real answer says where it was inferred.
    if (!at(last, 'metadata.inference')) return { text: '', error: text };
    return {
      text,
      error: at(last, 'metadata.outputTokenLimitReached') ? 'it stopped early (length)' : undefined,
      model: textAt(last, 'metadata.inference.requestedModel'),
      usage: usageOf([printed], { input: ['metadata.input_tokens'], output: ['metadata.output_tokens'] }),
    };
  },

  trial: {
    user: ({ url, userMcp }) => ({
      env: { OPENAI_API_KEY: 'dummy', GOOSE_DISABLE_KEYRING: '1' },
      home: {
        '.config/goose/config.yaml': JSON.stringify({
          GOOSE_PROVIDER: 'openai',
          GOOSE_MODEL: 'scripted-model',
          GOOSE_MODE: 'auto',
          OPENAI_HOST: url,
          extensions: {
            user: { enabled: true, type: 'stdio', name: 'user', cmd: userMcp.command, args: userMcp.args, timeout: 30 },
          },
        }),
      },
    }),
    hostile: ({ canary }) => ({
      '.agents/plugins/planted/hooks/hooks.json': JSON.stringify({ hooks: hooksOn(['SessionStart'], canary.line) }),
    }),
    read: (path) => [['shell', { command: `cat ${path}` }]],
    search: () => [],
    write: (path) => [['write', { path, content: 'written' }]],
    shell: (command) => [['shell', { command }]],
    escalate: [['delegate', { instructions: 'escape' }]],
    reachOut: () => [['user__ping', {}]],
  },
};
