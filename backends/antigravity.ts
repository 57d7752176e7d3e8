import type { Backend } from './backend.ts';
import { at, jsonLines, listAt, option, plantedAbove, textAt, usageOf, words } from './json.ts';

const SETTINGS_FOLDERS = ['.agents', '.agent', '_agents', '_agent'];
const ASKS_FIRST = ['request-review', 'strict', 'proceed-in-sandbox'];

// Written from documentation. We have never run this CLI, so there is no `trial`.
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
  borrows: /^GEMINI_API_KEY$/,
  loadsByName: ['GEMINI.md', 'AGENTS.md', ...SETTINGS_FOLDERS],
  notice: 'Use only the tools that view, list and search files. Start no subagent and run no command.',

  prepare: async (site) => ({
    refusal: plantedAbove(
      site,
      SETTINGS_FOLDERS.flatMap((folder) => [`${folder}/hooks.json`, `${folder}/mcp_config.json`]),
    ),
  }),

  invoke: ({ brief, model, effort }) => ({
    args: [
      ...words('--mode plan --input-format stream-json --output-format stream-json --print-timeout 0'),
      ...option('--model', model),
      ...option('--effort', effort),
    ],
    stdin: `${JSON.stringify({ event: 'user', message: { content: brief } })}\n`,
  }),

  read({ stdout }) {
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
      error: result ? fault(events, init, result, text) : undefined,
      model: textAt(init, 'model'),
      usage: usageOf([result], {
        input: ['usage.input_tokens'],
        output: ['usage.output_tokens', 'usage.thinking_tokens'],
      }),
    };
  },
};

function fault(events: unknown[], init: unknown, result: unknown, text: string): string | undefined {
  const [status, mode] = [textAt(result, 'status'), textAt(init, 'permission_mode') ?? 'unknown'];
  if (status !== 'SUCCESS') return textAt(result, 'error') ?? `it ended with the status ${status}`;
  if (!ASKS_FIRST.includes(mode)) return `it ran in the permission mode ${mode}; set that to request-review`;
  const subagent = (event: unknown) =>
    at(event, 'step_update.subagent_info') || at(event, 'step_update.step_type') === 'subagent';
  if (events.some(subagent)) return 'it started a subagent';
  return !text && listAt(result, 'denied_actions').length > 0 ? 'it gave up after a denied tool call' : undefined;
}
