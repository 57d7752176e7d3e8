import { expect } from 'vitest';
import { mergeSettings } from '../../src/config/settings.ts';
import { environmentFor } from '../../src/reviewers/environment.ts';
import { reviewerNamed } from '../../src/reviewers/select.ts';
import { FIVE, type TestBox } from '../support/box.ts';
import { test } from '../support/fixtures.ts';
import { reviewPatch } from '../support/library.ts';

const set = (names: string) => Object.fromEntries(names.split(/\s+/).map((name) => [name, 'x']));

/** For each CLI that was called, those of these variables that it got. */
async function received(box: TestBox, reviewers: string[], env: Record<string, string>) {
  await reviewPatch(box, { reviewers, env });
  const names = (got: object) => Object.keys(env).filter((name) => name in got);
  return Object.fromEntries(box.calls.splice(0).map((call) => [call.cli, names(call.env).join(' ')]));
}

/** The same, but worked out without starting a CLI. */
function kept(
  box: TestBox,
  reviewers: string[],
  env: Record<string, string>,
  command: [string, ...string[]] = ['local'],
) {
  const [settings, whole] = [mergeSettings([], { named: { local: { command } } }), { ...box.env, ...env }];
  const namesFor = (reviewer: string) => {
    const got = environmentFor(reviewerNamed(reviewer, settings, whole).backend, whole, box.repo);
    return Object.keys(env)
      .filter((name) => name in got)
      .join(' ');
  };
  return Object.fromEntries(reviewers.map((reviewer) => [reviewer, namesFor(reviewer)]));
}

test('no reviewer gets the token of a forge, a registry or a CI job', ({ box }) => {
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
  expect(kept(box, all, env)).toEqual(Object.fromEntries(all.map((name) => [name, ''])));
});

test('proxies and ordinary settings stay, and keep_env brings a secret back', async ({ box }) => {
  const env = {
    ...set('MAX_THINKING_TOKENS GNOME_KEYRING_CONTROL GIT_AUTHOR_NAME NODE_EXTRA_CA_CERTS PYTHONPATH'),
    https_proxy: 'http://me:abc@proxy.example:3128',
    ORIGIN: 'ssh://git@forge.example/a.git',
  };
  const ordinary = Object.keys(env).join(' ');
  box.reviewers(['grok', 'claude']).userConfig('keep_env: {claude: [VAULT_TOKEN]}');
  expect(await received(box, ['grok', 'claude'], { ...env, VAULT_TOKEN: 'x' })).toEqual({
    grok: ordinary,
    claude: `${ordinary} VAULT_TOKEN`,
  });
});

test('each CLI keeps the clouds and providers that it can use, and a custom command its own key', ({ box }) => {
  const clouds = 'AWS_SESSION_TOKEN GOOGLE_APPLICATION_CREDENTIALS AZURE_CLIENT_SECRET';
  const providers = 'MISTRAL_API_KEY HF_TOKEN';
  const all = [...FIVE, 'pi', 'local'];
  const env = set(`${clouds} ${providers} OPENAI_API_KEY GATEWAY_TOKEN GROK_AUTH_PROVIDER_COMMAND`);
  expect(kept(box, all, env, ['local', '${GATEWAY_TOKEN}'])).toEqual({
    codex: 'AWS_SESSION_TOKEN OPENAI_API_KEY',
    copilot: '',
    gemini: 'GOOGLE_APPLICATION_CREDENTIALS',
    grok: 'GROK_AUTH_PROVIDER_COMMAND',
    claude: clouds,
    pi: `${clouds} ${providers} OPENAI_API_KEY`,
    local: `${clouds} ${providers} GATEWAY_TOKEN`,
  });
});

test("a CLI keeps the variables that the user's config of it names for a provider, but not for an MCP server", ({
  box,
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
  box.write(files, box.home);
  expect(kept(box, all, set('A_TOKEN B_TOKEN OPENAI_API_KEY GITLAB_TOKEN'))).toEqual({
    codex: 'A_TOKEN B_TOKEN OPENAI_API_KEY',
    grok: 'A_TOKEN OPENAI_API_KEY',
    claude: 'B_TOKEN',
    pi: 'A_TOKEN OPENAI_API_KEY',
    opencode: 'B_TOKEN OPENAI_API_KEY',
  });
  box.write({ '.grok/config.toml': '[broken' }, box.home);
  expect(kept(box, ['grok'], set('A_TOKEN'))).toEqual({ grok: '' });
});
