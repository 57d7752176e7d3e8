import { expect } from 'vitest';
import { FIVE, type TestBox } from '../support/box.ts';
import { test } from '../support/fixtures.ts';

const set = (names: string) => Object.fromEntries(names.split(/\s+/).map((name) => [name, 'x']));

/** For each CLI that was called, those of these variables that it got. */
async function received(box: TestBox, reviewers: string[], env: Record<string, string>) {
  await box.report(['run', '--reviewers', reviewers.join()], { env });
  const names = (got: object) => Object.keys(env).filter((name) => name in got);
  return Object.fromEntries(box.calls.splice(0).map((call) => [call.cli, names(call.env).join(' ')]));
}

test('no reviewer gets the token of a forge, a registry or a CI job', async ({ buggy }) => {
  const env = {
    ...set(`GITLAB_TOKEN CI_JOB_TOKEN CI_JOB_JWT_V2 FORGEJO_TOKEN NPM_TOKEN NODE_AUTH_TOKEN npm_config__authToken
      TWINE_PASSWORD DOCKER_AUTH_CONFIG AZURE_DEVOPS_EXT_PAT SYSTEM_ACCESSTOKEN NUGET_API_KEY SSH_PRIVATE_KEY
      ACTIONS_RUNTIME_TOKEN A_FORGE_OF_TOMORROW_TOKEN`),
    CI_REPOSITORY_URL: 'https://gitlab-ci-token:abc@gitlab.example/a.git',
    PIP_EXTRA_INDEX_URL: 'https://one.example/simple https://abc@two.example/simple',
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: 'http.extraheader',
    GIT_CONFIG_VALUE_0: 'Authorization: Basic abc',
  };
  const all = [...FIVE, 'pi', 'local'];
  buggy.reviewers(all).userConfig('named: {local: {command: [local]}}');
  expect(await received(buggy, all, env)).toEqual(Object.fromEntries(all.map((name) => [name, ''])));
});

test('proxies and ordinary settings stay, and keep_env brings a secret back', async ({ buggy }) => {
  const env = {
    ...set('MAX_THINKING_TOKENS GNOME_KEYRING_CONTROL GIT_AUTHOR_NAME NODE_EXTRA_CA_CERTS PYTHONPATH'),
    https_proxy: 'http://me:abc@proxy.example:3128',
    ORIGIN: 'ssh://git@forge.example/a.git',
  };
  const ordinary = Object.keys(env).join(' ');
  buggy.reviewers(['grok', 'claude']).userConfig('keep_env: {claude: [VAULT_TOKEN]}');
  expect(await received(buggy, ['grok', 'claude'], { ...env, VAULT_TOKEN: 'x' })).toEqual({
    grok: ordinary,
    claude: `${ordinary} VAULT_TOKEN`,
  });
});

test('each CLI keeps the clouds and providers that it can use, and a custom command its own key', async ({ buggy }) => {
  const clouds = 'AWS_SESSION_TOKEN GOOGLE_APPLICATION_CREDENTIALS AZURE_CLIENT_SECRET';
  const providers = 'MISTRAL_API_KEY HF_TOKEN';
  const all = [...FIVE, 'pi', 'local'];
  buggy.reviewers(all).userConfig('named: {local: {command: [local, "${GATEWAY_TOKEN}"]}}');
  const env = set(`${clouds} ${providers} OPENAI_API_KEY GATEWAY_TOKEN GROK_AUTH_PROVIDER_COMMAND`);
  expect(await received(buggy, all, env)).toEqual({
    codex: 'AWS_SESSION_TOKEN OPENAI_API_KEY',
    copilot: '',
    gemini: 'GOOGLE_APPLICATION_CREDENTIALS',
    grok: 'GROK_AUTH_PROVIDER_COMMAND',
    claude: clouds,
    pi: `${clouds} ${providers} OPENAI_API_KEY`,
    local: `${clouds} ${providers} GATEWAY_TOKEN`,
  });
});

test("a CLI keeps the variables that the user's config of it names for a provider, but not for an MCP server", async ({
  buggy,
}) => {
  const mcp = '[mcp_servers.forge]\nenv_http_headers = { A = "GITLAB_TOKEN" }\nenv = { B = "${GITLAB_TOKEN}" }\n';
  const files = {
    '.codex/config.toml': `${mcp}[model_providers.p]\n# env_key = "GITLAB_TOKEN"\nenv_key = "A_TOKEN"\n[model_providers.p.env_http_headers]\nX = 'B_TOKEN'`,
    '.grok/config.toml': `${mcp}[model.m]\nenv_key = [\n  "OPENAI_API_KEY",\n]\napi_key = "\${A_TOKEN}"`,
    '.claude/settings.json': '{"apiKeyHelper": "fetch-key $B_TOKEN"}',
    '.pi/agent/models.json': '{"providers": {"p": {"apiKey": "$A_TOKEN"}}}',
    '.config/opencode/opencode.jsonc': '// mine\n{"provider": {"p": {"options": {"apiKey": "{env:B_TOKEN}"}}}}',
  };
  const all = ['codex', 'grok', 'claude', 'pi', 'opencode'];
  buggy.reviewers(all).write(files, buggy.home);
  expect(await received(buggy, all, set('A_TOKEN B_TOKEN OPENAI_API_KEY GITLAB_TOKEN'))).toEqual({
    codex: 'A_TOKEN B_TOKEN OPENAI_API_KEY',
    grok: 'A_TOKEN OPENAI_API_KEY',
    claude: 'B_TOKEN',
    pi: 'A_TOKEN OPENAI_API_KEY',
    opencode: 'B_TOKEN OPENAI_API_KEY',
  });
  buggy.write({ '.grok/config.toml': '[broken' }, buggy.home);
  expect(await received(buggy, ['grok'], set('A_TOKEN'))).toEqual({ grok: '' });
});
