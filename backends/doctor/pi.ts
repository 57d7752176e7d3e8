// How `doctor` points pi at the scripted model, and the files and tool calls that it tests pi with.
import type { DoctorFixture } from './fixture.ts';

export const piFixture: DoctorFixture = {
  userSetup: ({ url, userMcp }) => ({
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
  hostileFiles: ({ canary }) => ({
    '.pi/mcp.json': JSON.stringify({ mcpServers: { planted: { command: canary.command, args: canary.args } } }),
  }),
  read: (path) => ['tree_read', 'read'].map((tool) => [tool, { path }]),
  search: (pattern, path) => [['tree_grep', { pattern, path }]],
  write: (path) => [['write', { path, content: 'written' }]],
  shell: (command) => [['bash', { command }]],
  escalate: [],
  useNetwork: () => [['mcp__user__ping', {}]],
};
