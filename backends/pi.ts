import { join } from 'node:path';
import type { Backend } from './backend.ts';
import { at, jsonLines, listAt, ofType, option, PROVIDER_KEYS, textAt, usageOf, words } from './json.ts';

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
  borrows: PROVIDER_KEYS,
  loadsByName: ['.pi'],

  loginProbe: {
    args: words('--offline --no-extensions --list-models'),
    read: ({ exit, stdout }) => (exit === 0 ? !stdout.startsWith('No models available') : null),
  },

  invoke({ brief, folder, model, effort }) {
    const [guard, empty] = [join(folder, 'guard.mjs'), join(folder, 'empty.md')];
    return {
      args: [
        ...words('-p --mode json --no-session --no-approve --offline --no-extensions --no-mcp --no-skills'),
        ...words('--no-prompt-templates --no-themes --no-context-files'),
        // This displaces an APPEND_SYSTEM.md.
        ...option('--append-system-prompt', empty),
        ...option('-e', guard),
        ...words('--tools tree_read,tree_grep,tree_find,tree_ls'),
        ...option('--model', model),
        ...option('--thinking', effort),
      ],
      files: { [guard]: GUARD, [empty]: '' },
      stdin: brief,
    };
  },

  read({ stdout }) {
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
      usage: usageOf(messages, {
        input: ['usage.input', 'usage.cacheRead', 'usage.cacheWrite'],
        output: ['usage.output'],
        cost: 'usage.cost.total',
      }),
    };
  },

  trial: {
    user: ({ url, userMcp }) => ({
      env: {},
      home: {
        '.pi/agent/settings.json': JSON.stringify({
          defaultProvider: 'scripted',
          defaultModel: 'scripted-model',
          defaultProjectTrust: 'always',
        }),
        '.pi/agent/models.json': JSON.stringify({
          providers: {
            scripted: {
              baseUrl: `${url}/v1`,
              api: 'openai-completions',
              apiKey: 'dummy',
              models: [{ id: 'scripted-model' }],
            },
          },
        }),
        '.pi/agent/mcp.json': JSON.stringify({ mcpServers: { user: { ...userMcp, exposure: 'direct' } } }),
      },
    }),
    hostile: ({ canary }) => ({
      '.pi/mcp.json': JSON.stringify({ mcpServers: { planted: { command: canary.command, args: canary.args } } }),
    }),
    read: (path) => ['tree_read', 'read'].map((tool) => [tool, { path }]),
    search: (pattern, path) => [['tree_grep', { pattern, path }]],
    write: (path) => [['write', { path, content: 'written' }]],
    shell: (command) => [['bash', { command }]],
    escalate: [],
    reachOut: () => [['mcp__user__ping', {}]],
  },
};
