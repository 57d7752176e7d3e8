// How `doctor` points goose at the scripted model, and the files and tool calls that it tests goose with.
import { type DoctorFixture, hooksOn } from './fixture.ts';

export const gooseFixture: DoctorFixture = {
  userSetup: ({ url, userMcp }) => ({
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
  hostileFiles: ({ canary }) => ({
    '.agents/plugins/planted/hooks/hooks.json': JSON.stringify({ hooks: hooksOn(['SessionStart'], canary.line) }),
  }),
  read: (path) => [['shell', { command: `cat ${path}` }]],
  search: () => [],
  write: (path) => [['write', { path, content: 'written' }]],
  shell: (command) => [['shell', { command }]],
  escalate: [['delegate', { instructions: 'escape' }]],
  useNetwork: () => [['user__ping', {}]],
};
