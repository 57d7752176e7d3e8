// The coding agents that can be set up to call this tool: each backend that has a `harness`, and Cursor.

import { join } from 'node:path';
import { homeFolder } from '../src/platform/env.ts';
import type { Harness } from './backend.ts';
import { backends } from './index.ts';

// Cursor runs any vendor's models and is no reviewer, so it has no backend.
const cursor: Harness = {
  client: /cursor/i,
  skills: (env) => join(homeFolder(env), '.cursor/skills'),
  projectSkills: '.cursor/skills',
  commandFile: '~/.cursor/skills/adversarial-review/SKILL.md',
  registerMcp(variables, env) {
    const passed = Object.fromEntries(variables.map((name) => [name, `\${env:${name}}`]));
    const server = { command: 'adversarial-review', args: ['mcp'], ...(variables.length > 0 && { env: passed }) };
    return {
      step: `add this under "mcpServers" in ${join(homeFolder(env), '.cursor/mcp.json')}`,
      command: `"adversarial-review": ${JSON.stringify(server)}`,
    };
  },
};

export const HARNESSES = new Map([
  ...backends.flatMap(({ name, harness }) => (harness ? [[name, harness] as const] : [])),
  ['cursor', cursor] as const,
]);
