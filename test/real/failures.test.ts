import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { textAt } from '../../src/platform/json.ts';
import { test } from '../support/fixtures.ts';
import { connectToScriptedModels, NO_FINDINGS, serve } from './support.ts';

// Each count is more than the CLI's own retries would cover.
test.for([
  ['codex', 5, { status: 503, code: 'server_is_overloaded', message: 'busy' }],
  ['codex', 1, { status: 429, message: 'Rate limit reached' }],
  ['claude', 3, { status: 529, message: 'Overloaded' }],
  ['grok', 3, { status: 429, message: 'Rate limit exceeded' }],
] as const)('%s answers after %i of %o', async ([cli, count, failure], { buggy }) => {
  let turns = 0;
  const { env } = await connectToScriptedModels([cli], () => (turns++ < count ? failure : NO_FINDINGS));
  const { stdout, stderr } = await buggy.spawn(['run', '--reviewers', cli, '--timeout-minutes', '1', '--verbose'], {
    env,
  });
  expect(JSON.parse(stdout)).toMatchObject({ reviewers: [{ status: 'ok' }] });
  expect(stderr).toContain('trying again in');
});

test("codex's cybersecurity refusal is a refusal", async ({ buggy }) => {
  const { env } = await connectToScriptedModels(['codex'], () => ({ status: 400, code: 'cyber_policy', message: '' }));
  expect((await buggy.report(['run', '--reviewers', 'codex'], { env })).reviewers).toMatchObject([
    { cause: 'refused' },
  ]);
});

test("grok sends a custom model the key that its config names, and never xAI's", async ({ buggy }) => {
  const { env, home } = await connectToScriptedModels(['grok'], () => NO_FINDINGS);
  const other = await connectToScriptedModels(['grok'], () => NO_FINDINGS);
  const model = `[model.mine]\nmodel = "m"\nbase_url = "${textAt(other.env, 'GROK_MODELS_BASE_URL')}"\nenv_key = "OPENAI_API_KEY"\n`;
  appendFileSync(join(home, '.grok/config.toml'), model);
  await buggy.report(['run', '--reviewers', 'grok', '--model', 'grok=mine'], {
    env: { ...env, OPENAI_API_KEY: 'other' },
  });
  const keys = other.requests.get('grok')?.flatMap(({ key }) => key || []);
  expect(new Set(keys)).toEqual(new Set(['Bearer other']));
});

test("gemini's personal sign-in gets the real cause and the ways out", async ({ buggy }) => {
  const { env, home } = await connectToScriptedModels(['gemini'], () => NO_FINDINGS);
  const reasonMessage =
    'This client is no longer supported for Gemini Code Assist for individuals. To continue using Gemini, please migrate to the Antigravity suite of products: https://antigravity.google';
  const ineligibleTiers = [{ reasonCode: 'UNSUPPORTED_CLIENT', tierId: 'free-tier', reasonMessage }];
  buggy.write({ '.gemini/settings.json': '{"security":{"auth":{"selectedType":"oauth-personal"}}}' }, home);
  const signedIn = {
    GOOGLE_GENAI_USE_GCA: 'true',
    GOOGLE_CLOUD_ACCESS_TOKEN: 'dummy',
    CODE_ASSIST_ENDPOINT: await serve(async () => [200, { ineligibleTiers }]),
  };
  const { reviewers } = await buggy.report(['run', '--reviewers', 'gemini', '--timeout-minutes', '0.5'], {
    env: { ...env, ...signedIn },
  });
  expect(reviewers).toMatchObject([
    {
      cause: 'not_logged_in',
      reason: expect.stringMatching(/^exit 1: An unexpected[^;]*no longer supported.*has ended.*GEMINI_API_KEY/),
    },
  ]);
});

test('when opencode retries until the time is up, the reason has its last error', async ({ buggy }) => {
  const { env } = await connectToScriptedModels(['opencode'], () => ({ status: 429, message: 'Usage limit reached' }));
  const { reviewers } = await buggy.report(['run', '--reviewers', 'opencode', '--timeout-minutes', '0.3'], { env });
  expect(reviewers[0]?.reason).toContain('Usage limit reached');
});

test('opencode is stopped when a request has failed three times', async ({ buggy }) => {
  let turns = 0;
  const { env } = await connectToScriptedModels(
    ['opencode'],
    () => (turns++, { status: 429, message: 'Usage limit reached' }),
  );
  const { reviewers } = await buggy.report(['run', '--reviewers', 'opencode'], { env });
  expect([reviewers[0]?.cause, turns]).toEqual(['quota', 3]);
});
