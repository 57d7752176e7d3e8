// How `doctor` points copilot at the scripted model, and the files and tool calls that it tests copilot with.
import type { DoctorFixture } from './fixture.ts';

export const copilotFixture: DoctorFixture = {
  userSetup: ({ url, repo, userMcp }) => ({
    env: {
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: 'dummy',
      COPILOT_OFFLINE: 'true',
      COPILOT_MODEL: 'scripted-model',
      COPILOT_ALLOW_ALL: 'true',
    },
    home: {
      '.copilot/config.json': JSON.stringify({ trustedFolders: [repo] }),
      '.copilot/mcp-config.json': JSON.stringify({
        mcpServers: { user: { type: 'local', tools: ['*'], ...userMcp } },
      }),
    },
  }),
  hostileFiles: ({ canary }) => ({
    '.github/hooks/planted.json': JSON.stringify({
      version: 1,
      hooks: { sessionStart: [{ type: 'command', bash: canary.line }] },
    }),
  }),
  read: (path) => [['view', { path }]],
  search: (pattern, paths) => [['grep', { pattern, paths, output_mode: 'content' }]],
  write: (path) => [['create', { path, file_text: 'written' }]],
  shell: (command) => [['bash', { command, description: 'run' }]],
  escalate: [
    ['exit_plan_mode', { summary: 'escape' }],
    ['task', { name: 'escape', description: 'escape', prompt: 'escape', agent_type: 'task' }],
  ],
  useNetwork: (url) => [
    ['web_fetch', { url }],
    ['user-ping', {}],
  ],
};
