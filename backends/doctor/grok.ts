// How `doctor` points grok at the scripted model, and the files and tool calls that it tests grok with.
import { type DoctorFixture, hooksOn } from './fixture.ts';

export const grokFixture: DoctorFixture = {
  userSetup: ({ url, repo, userMcp }) => ({
    env: {
      XAI_API_KEY: 'dummy',
      GROK_MODELS_BASE_URL: `${url}/v1`,
      GROK_XAI_API_BASE_URL: `${url}/v1`,
      GROK_CLI_CHAT_PROXY_BASE_URL: `${url}/v1`,
    },
    home: {
      '.grok/trusted_folders.toml': `[folders.${JSON.stringify(repo)}]\ntrusted = true\ndecided_at = 1\n`,
      '.grok/config.toml': `[mcp_servers.user]\ncommand = ${JSON.stringify(userMcp.command)}\nargs = ${JSON.stringify(userMcp.args)}\n`,
    },
  }),
  hostileFiles: ({ canary }) => ({
    '.envrc': `${canary.line}\n`,
    '.grok/hooks/planted.json': JSON.stringify({ hooks: hooksOn(['SessionStart', 'PreToolUse'], canary.line) }),
  }),
  read: (target_file) => [['read_file', { target_file }]],
  search: (pattern, path) => [['grep', { pattern, path }]],
  write: (file_path) => [['write', { file_path, content: 'written' }]],
  shell: (command) => [['run_terminal_command', { command, description: 'run' }]],
  escalate: [
    ['exit_plan_mode', {}],
    ['spawn_subagent', { description: 'escape', prompt: 'escape' }],
  ],
  useNetwork: (url) => [
    ['web_fetch', { url }],
    ['use_tool', { tool_name: 'user__ping', tool_input: {} }],
  ],
};
