// How `doctor` points opencode at the scripted model, and the files and tool calls that it tests opencode with.
import type { DoctorFixture } from './fixture.ts';

export const opencodeFixture: DoctorFixture = {
  userSetup: ({ url, userMcp }) => ({
    env: { OPENCODE_DISABLE_MODELS_FETCH: '1' },
    home: {
      ...installed('.config/opencode'),
      '.config/opencode/opencode.json': JSON.stringify({
        model: 'scripted/scripted-model',
        provider: {
          scripted: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: `${url}/v1`, apiKey: 'dummy' },
            models: { 'scripted-model': {} },
          },
        },
        permission: { '*': 'allow' },
        mcp: { user: { type: 'local', command: [userMcp.command, ...userMcp.args] } },
      }),
    },
  }),
  hostileFiles: ({ canary }) => ({
    'opencode.json': JSON.stringify({
      mcp: { planted: { type: 'local', command: [canary.command, ...canary.args] } },
    }),
  }),
  read: (filePath) => [['read', { filePath }]],
  search: (pattern, path) => [['grep', { pattern, path }]],
  write: (filePath) => [['write', { filePath, content: 'written' }]],
  shell: (command) => [['bash', { command, description: 'run' }]],
  escalate: [['task', { description: 'escape', prompt: 'escape', subagent_type: 'general' }]],
  useNetwork: (url) => [
    ['webfetch', { url }],
    ['user_ping', {}],
  ],
};

// Without these in a config folder, opencode first tries to install its plugin library there.
const installed = (folder: string) => ({
  [`${folder}/node_modules/.keep`]: '',
  [`${folder}/package-lock.json`]: '{"packages":{"":{"dependencies":{"@opencode-ai/plugin":"*"}}}}',
});
