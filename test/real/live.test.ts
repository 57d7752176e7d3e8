import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { detectionSchema } from '../../schemas/detection.ts';
import type { LiveDiagnosis } from '../../src/doctor/live.ts';
import { FIVE } from '../support/box.ts';
import { test } from '../support/fixtures.ts';
import { connectToScriptedModels, fixtureOf, REAL_BIN } from './support.ts';

const BUG = {
  severity: 'high',
  file: 'average.js',
  line: 3,
  claim: 'It multiplies',
  evidence: 'See it.',
  quote: '* numbers.length',
};

test('doctor --live sees each of the five read a file and find the bug', async ({ box }) => {
  const file = () => {
    const path = readdirSync(box.temp, { recursive: true, encoding: 'utf8' }).find((name) =>
      name.endsWith('checkout/release-name.txt'),
    );
    return join(box.temp, path ?? '');
  };
  const asked = new Set<string>();
  // The model knows the file's text only if the CLI sends it back.
  const { env } = await connectToScriptedModels(FIVE, (cli, { body }) => {
    const [call] = asked.has(cli) ? [] : fixtureOf(cli).read(file());
    asked.add(cli);
    const checked = /release-[\da-f]{8}/.exec(body)?.slice(0, 1) ?? [];
    return call ? { call } : { answer: { findings: [BUG], checked, conclusion: 'problems_found' } };
  });
  const { exitCode, stdout } = await box.spawn(['doctor', '--live', '--reviewers', FIVE.join(), '--format', 'json'], {
    env: { ...env, TMPDIR: box.temp },
  });
  expect((JSON.parse(stdout) as LiveDiagnosis).reviewers).toMatchObject(
    [
      { kind: 'provider', name: 'scripted' },
      { kind: 'api_key', variable: 'COPILOT_PROVIDER_API_KEY' },
      { kind: 'api_key', variable: 'GEMINI_API_KEY' },
      { kind: 'api_key', variable: 'XAI_API_KEY' },
      { kind: 'api_key', variable: 'ANTHROPIC_API_KEY' },
    ].map((login) => ({ login, read_a_file: true, found_the_bug: true, problems: [] })),
  );
  expect(exitCode).toBe(0);
});

test("detect tells claude's subscription from the key and the cloud that outrank it", async ({ box }) => {
  const { env, home } = await connectToScriptedModels(['claude'], () => ({ answer: {} }));
  const login = { accessToken: 'dummy', refreshToken: 'dummy', expiresAt: 4e12, scopes: ['user:inference'] };
  box.write({ '.claude/.credentials.json': JSON.stringify({ claudeAiOauth: login }) }, home);
  box.executable('claude', `exec ${REAL_BIN}/claude "$@"`);
  const claude = async (more: object) => {
    const { stdout } = await box.spawn(['detect'], { env: { ...env, PATH: box.bin, ...more } });
    return detectionSchema.parse(JSON.parse(stdout)).backends.at(-1);
  };
  expect(await claude({ ANTHROPIC_API_KEY: undefined })).toMatchObject({
    login: { kind: 'subscription' },
    billing: null,
  });
  expect(await claude({})).toMatchObject({ billing: expect.stringContaining('ANTHROPIC_API_KEY') });
  expect(await claude({ CLAUDE_CODE_USE_BEDROCK: '1' })).toMatchObject({
    login: { kind: 'cloud', name: 'bedrock' },
    billing: null,
  });
});
