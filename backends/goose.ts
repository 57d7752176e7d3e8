// How to run goose with its safeguards on, and how to read what it prints.

import { optionalFlag, splitArgs } from '../src/platform/args.ts';
import { at, listAt, textAt, tryParseJson } from '../src/platform/json.ts';
import type { Backend } from './backend.ts';
import { ANY_PROVIDER } from './credentials.ts';
import { sumUsage } from './usage.ts';

// Through these goose starts another CLI, some with every safeguard off, and chat mode does not restrict that CLI.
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
  mayLackTools: true,
  takesEffort: true,
  isCaller: (env) => Boolean(env.AGENT_SESSION_ID),
  credentials: [/^GOOSE_/, ...ANY_PROVIDER],
  unsafeVariables: /^GOOSE_(MOIM_MESSAGE_.*|SYSTEM_PROMPT_FILE_PATH|STATUS_HOOK)$/,
  autoLoadedFiles: ['.goosehints', '.goose', '.agents'],
  briefNote: 'You have no tools here, so judge from the material above alone.',

  async probe({ env }, run) {
    const { exit, stdout } = await run(['info', '-v']);
    const provider = env.GOOSE_PROVIDER ?? /^ *GOOSE_PROVIDER: *(\S+)/m.exec(stdout)?.[1] ?? '';
    if (WRAPS_A_CLI.test(provider))
      return { refusal: `its provider ${provider} runs another CLI unconfined; name that CLI as a reviewer instead` };
    const risk = 'its provider could not be checked, and may be another CLI that runs unconfined';
    return { unverifiedSafeguards: exit === 0 ? [] : [{ safeguard: 'provider', risk }] };
  },

  buildCommand: ({ brief, model, effort }) => ({
    args: [
      ...splitArgs('run --no-session --no-profile --quiet --output-format json --max-turns 5 -i -'),
      ...optionalFlag('--model', model),
    ],
    env: {
      GOOSE_MODE: 'chat',
      CONTEXT_FILE_NAMES: '[]',
      GOOSE_DISABLE_SESSION_NAMING: 'true',
      ...(effort && { GOOSE_THINKING_EFFORT: effort }),
    },
    stdin: brief,
  }),

  parseOutput({ stdout }) {
    const printed = tryParseJson(stdout);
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
      usage: sumUsage([printed], { input: ['metadata.input_tokens'], output: ['metadata.output_tokens'] }),
    };
  },
};
