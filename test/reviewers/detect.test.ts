import { expect } from 'vitest';
import { detectionSchema } from '../../schemas/detection.ts';
import { detect } from '../../src/index.ts';
import { findCaller } from '../../src/reviewers/identity.ts';
import { test } from '../support/fixtures.ts';

test('detect gives versions, logins and how to install, and calls no model', async ({ box }) => {
  box.reviewers(['codex']).executable('gemini', 'echo broken >&2; exit 7');
  box.executable('claude', `[ $1 = auth ] && echo '{"loggedIn":false}' || printf '\\n2.0 (Claude Code)\\n'`);
  const { self, backends } = detectionSchema.parse(
    JSON.parse((await box.cli(['detect'], { env: { CLAUDECODE: '1' } })).stdout),
  );
  expect(self).toBe('claude');
  expect(Object.fromEntries(backends.map((row) => [row.name, row]))).toMatchObject({
    codex: {
      available: true,
      version: 'codex 1.2.3',
      logged_in: true,
      reason: '',
      install: null,
      tested_version: expect.any(String),
    },
    gemini: { available: false, version: null, reason: '--version gave exit 7: broken' },
    claude: { available: true, version: '2.0 (Claude Code)', logged_in: false, is_self: true },
    grok: {
      available: false,
      path: null,
      reason: 'not on PATH',
      logged_in: null,
      install: expect.stringMatching(/^npm install/),
    },
    antigravity: { caveat: expect.stringMatching(/unproven/) },
  });
  expect(box.calls).toEqual([]);
});

test('probes run at the same time', async ({ box }) => {
  for (const [own, other] of [
    ['codex', 'gemini'],
    ['gemini', 'codex'],
  ] as const) {
    box.executable(own, `touch '${box.temp}/${own}'; until [ -e '${box.temp}/${other}' ]; do sleep 0.05; done; echo 1`);
  }
  expect((await detect({ env: box.env })).backends.filter(({ available }) => available)).toHaveLength(2);
});

test.for([
  [{ CODEX_THREAD_ID: 'x', CLAUDECODE: '1' }, 'codex'],
  [{ COPILOT_CLI: '1' }, 'copilot'],
  [{ GEMINI_CLI: '1' }, 'gemini'],
  [{ GROK_SESSION_ID: 'x' }, 'grok'],
  [{ GROK_AGENT: 'a-profile' }, null],
] as const)('%o means that the caller is %s', async ([env, self]) => {
  expect((await detect({ env })).self).toBe(self);
});

test.for([
  [{ CLAUDECODE: '1' }, null, 'claude'],
  [{ CLAUDECODE: '1', CLAUDE_CODE_CHILD_SESSION: '1' }, 'claude', 'claude'],
  [{ OPENCODE: '1', OPENCODE_TERMINAL: '1' }, null, 'opencode'],
  // These two may give their own shell commands a terminal.
  [{ GEMINI_CLI: '1' }, 'gemini', 'gemini'],
  [{ CODEX_THREAD_ID: 'x' }, 'codex', 'codex'],
  [{ GEMINI_CLI_IDE_SERVER_PORT: '1' }, null, null],
] as const)('with %o, the caller is %s on a terminal and %s elsewhere', ([env, ...callers]) => {
  expect([true, false].map((onTerminal) => findCaller(undefined, env, onTerminal))).toEqual(callers);
});

test('detect says which login a review would use, and when a key is billed', async ({ box }) => {
  box.reviewers(['copilot', 'gemini']).executable('codex', 'echo codex 1.2; echo Logged in using ChatGPT >&2');
  box.executable('claude', `echo '{"loggedIn":false}'`).executable('grok', 'echo You are logged in with grok.com.');
  box.write({ '.gemini/settings.json': '// mine\n{"security":{"auth":{"selectedType":"vertex-ai"}}}' }, box.home);
  const text = async (env: Record<string, string>) => (await box.cli(['detect', '--format', 'text'], { env })).stdout;

  const keys = await text({
    CODEX_API_KEY: 'hunter2',
    XAI_API_KEY: 'hunter2',
    GEMINI_API_KEY: 'hunter2',
    GH_TOKEN: 'hunter2',
  });
  expect(keys).toMatch(
    /codex +1\.2 +API key \(CODEX_API_KEY\)\ncopilot .* subscription \(GH_TOKEN\)\ngemini .* cloud \(vertex\)\ngrok .* subscription/,
  );
  expect(keys.match(/^\w+(?=: reviews are billed)/gm)).toEqual(['codex']);
  expect(keys).toMatch(/^pi +not installed$[^]*^claude .* not logged in$[^]*^claude: to log in, run/m);
  expect(keys).not.toContain('hunter2');
  expect(await text({ OPENAI_API_KEY: 'x' })).toMatch(/^codex .* subscription \(ChatGPT\)$/m);
});
