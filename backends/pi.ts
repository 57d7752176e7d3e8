// How to run pi with its safeguards on, and how to read what it prints.
import { join } from 'node:path';
import { optionalFlag, splitArgs } from '../src/platform/args.ts';
import { at, describeToolCall, jsonLines, listAt, ofType, textAt } from '../src/platform/json.ts';
import type { Backend } from './backend.ts';
import { ANY_PROVIDER, variablesIn } from './credentials.ts';
import { sumUsage } from './usage.ts';
import { inHome, readUserFile } from './user-config.ts';

// pi's own read tools reach every file. These wrap them under new names, so that without this file there are no tools.
const GUARD = String.raw`import { existsSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { createFindTool, createGrepTool, createLsTool, createReadTool } from '@earendil-works/pi-coding-agent';
const root = realpathSync(process.cwd());
function confine(given) {
  const path = existsSync(resolve(root, given)) ? realpathSync(resolve(root, given)) : '';
  // pi turns unusual spaces into plain ones, which would name another file.
  if ((path + '/').startsWith(root + '/') && !/(?! )\p{Zs}/u.test(path)) return path;
  throw new Error('No such path in the working directory.');
}
export default function (pi) {
  for (const tool of [createReadTool, createGrepTool, createFindTool, createLsTool].map((create) => create(root))) {
    const execute = async (id, input, ...rest) => tool.execute(id, { ...input, path: confine(input.path || '.') }, ...rest.slice(0, 2));
    pi.registerTool({ ...tool, name: 'tree_' + tool.name, execute });
  }
}
`;

export const pi: Backend = {
  name: 'pi',
  command: 'pi',
  vendor: 'pi',
  testedVersion: '1.10.0',
  install: 'npm install -g @earendil-works/pi-coding-agent (needs Node 22)',
  login: 'run `pi` and use /login, or set a provider key',
  access: ['read'],
  takesEffort: true,
  isCaller: (env) => Boolean(env.PI_SESSION_ID),
  credentials: [/^PI_/, ...ANY_PROVIDER],
  configuredVariables: (env) =>
    variablesIn(readUserFile(join(env.PI_CODING_AGENT_DIR || inHome(env, '.pi/agent'), 'models.json'))),
  autoLoadedFiles: ['.pi'],

  loginProbe: {
    args: splitArgs('--offline --no-extensions --list-models'),
    read: ({ exit, stdout }) => (exit === 0 ? !stdout.startsWith('No models available') : null),
  },

  buildCommand({ brief, folder, model, effort }) {
    const [guard, empty] = [join(folder, 'guard.mjs'), join(folder, 'empty.md')];
    return {
      args: [
        ...splitArgs('-p --mode json --no-session --no-approve --offline --no-extensions --no-mcp --no-skills'),
        ...splitArgs('--no-prompt-templates --no-themes --no-context-files'),
        // This displaces an APPEND_SYSTEM.md.
        ...optionalFlag('--append-system-prompt', empty),
        ...optionalFlag('-e', guard),
        ...splitArgs('--tools tree_read,tree_grep,tree_find,tree_ls'),
        ...optionalFlag('--model', model),
        ...optionalFlag('--thinking', effort),
      ],
      files: { [guard]: GUARD, [empty]: '' },
      stdin: brief,
    };
  },

  parseOutput({ stdout }) {
    const events = jsonLines(stdout);
    if (!events.some((event) => at(event, 'type'))) return { text: stdout };
    const messages = ofType(events, 'message_end')
      .map((event) => at(event, 'message'))
      .filter((message) => at(message, 'role') === 'assistant');
    const last = messages.at(-1);
    const stopReason = textAt(last, 'stopReason') ?? 'stop';
    return {
      text: listAt(last, 'content')
        .map((part) => textAt(part, 'text') ?? '')
        .join(''),
      // A model's error still exits 0.
      error: stopReason === 'stop' ? undefined : (textAt(last, 'errorMessage') ?? `it stopped early (${stopReason})`),
      model: textAt(last, 'model'),
      opened: ofType(events, 'tool_execution_start').map((event) => describeToolCall(event, 'toolName', 'args')),
      usage: sumUsage(messages, {
        input: ['usage.input', 'usage.cacheRead', 'usage.cacheWrite'],
        output: ['usage.output'],
        cost: 'usage.cost.total',
      }),
    };
  },
};
