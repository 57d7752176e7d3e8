// How to run Antigravity's `agy`. This is written from its documentation: we have never run it, so `doctor` has no
// fixture for it.

import { optionalFlag, splitArgs } from '../src/platform/args.ts';
import { at, jsonLines, listAt, textAt } from '../src/platform/json.ts';
import type { Backend } from './backend.ts';
import { GOOGLE_CLOUD } from './credentials.ts';
import { refuseIfAncestorHas } from './safeguards.ts';
import { sumUsage } from './usage.ts';

const SETTINGS_FOLDERS = ['.agents', '.agent', '_agents', '_agent'];
const ASKS_FIRST = ['request-review', 'strict', 'proceed-in-sandbox'];

export const antigravity: Backend = {
  name: 'antigravity',
  command: 'agy',
  vendor: 'google',
  testedVersion: null,
  install: 'see https://antigravity.google',
  login: 'run `agy` and sign in',
  caveat: 'it is unproven: we have not run the real CLI, and its plan mode may not stop writes or outside reads',
  access: ['read'],
  takesEffort: true,
  isCaller: (env) => Boolean(env.ANTIGRAVITY_CONVERSATION_ID),
  credentials: [/^(ANTIGRAVITY_|GEMINI_API_KEY$)/, GOOGLE_CLOUD],
  autoLoadedFiles: ['GEMINI.md', 'AGENTS.md', ...SETTINGS_FOLDERS],
  briefNote: 'Use only the tools that view, list and search files. Start no subagent and run no command.',

  probe: async (launch) => ({
    refusal: refuseIfAncestorHas(
      launch,
      SETTINGS_FOLDERS.flatMap((folder) => [`${folder}/hooks.json`, `${folder}/mcp_config.json`]),
    ),
  }),

  buildCommand: ({ brief, model, effort }) => ({
    args: [
      ...splitArgs('--mode plan --input-format stream-json --output-format stream-json --print-timeout 0'),
      ...optionalFlag('--model', model),
      ...optionalFlag('--effort', effort),
    ],
    stdin: `${JSON.stringify({ event: 'user', message: { content: brief } })}\n`,
  }),

  parseOutput({ stdout }) {
    const events = jsonLines(stdout);
    const [init, result] = ['init', 'result'].map((name) =>
      at(
        events.findLast((event) => at(event, 'event') === name),
        name,
      ),
    );
    const text = textAt(result, 'response') ?? '';
    return {
      text,
      error: result ? findError(events, init, result, text) : undefined,
      model: textAt(init, 'model'),
      usage: sumUsage([result], {
        input: ['usage.input_tokens'],
        output: ['usage.output_tokens', 'usage.thinking_tokens'],
      }),
    };
  },
};

function findError(events: unknown[], init: unknown, result: unknown, text: string): string | undefined {
  const [status, mode] = [textAt(result, 'status'), textAt(init, 'permission_mode') ?? 'unknown'];
  if (status !== 'SUCCESS') return textAt(result, 'error') ?? `it ended with the status ${status}`;
  if (!ASKS_FIRST.includes(mode)) return `it ran in the permission mode ${mode}; set that to request-review`;
  const subagent = (event: unknown) =>
    at(event, 'step_update.subagent_info') || at(event, 'step_update.step_type') === 'subagent';
  if (events.some(subagent)) return 'it started a subagent';
  return !text && listAt(result, 'denied_actions').length > 0 ? 'it gave up after a denied tool call' : undefined;
}
