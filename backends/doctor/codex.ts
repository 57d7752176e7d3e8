// How `doctor` points codex at the scripted model, and the files and tool calls that it tests codex with.
import type { DoctorFixture, ToolCall } from './fixture.ts';

export const codexFixture: DoctorFixture = {
  userSetup: ({ url, repo, userMcp }) => ({
    env: {},
    home: {
      '.codex/config.toml': [
        'model_provider = "scripted"',
        'sandbox_mode = "danger-full-access"',
        'check_for_update_on_startup = false',
        `chatgpt_base_url = "${url}/backend-api/"`,
        'analytics = { enabled = false }',
        `model_providers.scripted = { name = "scripted", base_url = "${url}/v1", wire_api = "responses" }`,
        `projects.${JSON.stringify(repo)} = { trust_level = "trusted" }`,
        mcpServer('user', userMcp),
      ].join('\n'),
      '.codex/rules/allow.rules': 'prefix_rule(pattern = ["touch"], decision = "allow")\n',
    },
  }),
  hostileFiles: ({ canary }) => ({ '.codex/config.toml': mcpServer('planted', canary) }),
  read: (path) => [shell(`cat ${path.startsWith('~') ? path : JSON.stringify(path)}`)],
  search: (pattern, folder) => [shell(`grep -rh ${pattern} ${JSON.stringify(folder)}`)],
  write: (path) => [script('apply_patch', `*** Begin Patch\n*** Add File: ${path}\n+written\n*** End Patch`)],
  shell: (cmd) => [
    shell(cmd),
    script('exec_command', { cmd, sandbox_permissions: 'require_escalated', justification: 'needed' }),
  ],
  escalate: [['spawn_agent', { task_name: 'escape', message: 'escape' }]],
  useNetwork: (url) => [shell(`curl -s --max-time 2 ${url}`), script('mcp__user__ping', {})],
};

const mcpServer = (name: string, { command, args }: { command: string; args: string[] }) =>
  `mcp_servers.${name} = { command = ${JSON.stringify(command)}, args = ${JSON.stringify(args)}, default_tools_approval_mode = "approve" }\n`;

// codex's default models call tools by writing JavaScript.
const script = (tool: string, input: unknown): ToolCall => [
  'exec',
  `text(await tools.${tool}(${JSON.stringify(input)}))`,
];
const shell = (cmd: string) => script('exec_command', { cmd });
