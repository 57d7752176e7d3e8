import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import type { ModelAction } from '../../src/doctor/scripted-model.ts';
import type { TestBox } from '../support/box.ts';
import { test } from '../support/fixtures.ts';
import { connectToScriptedModels, fixtureOf, NO_FINDINGS, REAL_BIN, REAL_PATH, serve } from './support.ts';

const RUN = ['run', '--reviewers', 'codex'];
const PACKAGE = join(REAL_BIN, '../@openai/codex-linux-x64/vendor/x86_64-unknown-linux-musl');

test.for(['npm', 'a package of its own', 'a binary alone'])(
  'behind a shim, codex from %s is confined and can read the snapshot',
  async (layout, { buggy }) => {
    const secret = join(buggy.root, 'secret.txt');
    const calls = fixtureOf('codex').shell(`cat checkout/users.py ${secret}; command -v rg`).slice(0, 1);
    const { env, requests } = await connectToScriptedModels(['codex'], (): ModelAction => {
      const call = calls.shift();
      return call ? { call } : NO_FINDINGS;
    });
    const copy = join(buggy.root, 'codex');
    if (layout !== 'npm') await buggy.exec('/bin/cp', ['-r', PACKAGE, copy]);
    if (layout === 'a binary alone') buggy.write({ 'codex-package.json': null }, copy);
    buggy.write({ [secret]: 'OUTSIDE' }).commit({ 'users.py': '# READ ME\n' });
    buggy.executable('codex', `exec ${layout === 'npm' ? REAL_BIN : `${copy}/bin`}/codex "$@"`);

    const report = await buggy.report(RUN, { env: { ...env, PATH: `${buggy.bin}:${REAL_PATH}` } });
    expect(report).toMatchObject({ warnings: [], reviewers: [{ status: 'ok' }] });
    const output = requests.get('codex')?.at(-1)?.body.split('tool_call_output').at(-1);
    expect(output).toContain('READ ME');
    expect(output).not.toContain('OUTSIDE');
    if (layout !== 'a binary alone') expect(output).toContain('codex-path/rg');
  },
);

test('codex asks for medium effort, unless its config chooses', async ({ buggy }) => {
  const { env, requests, home } = await connectToScriptedModels(['codex'], () => NO_FINDINGS);
  const effort = async () => {
    await buggy.report(RUN, { env });
    return /"effort":"(\w+)"/.exec(requests.get('codex')?.at(-1)?.body ?? '')?.[1];
  };
  expect(await effort()).toBe('medium');
  const config = join(home, '.codex/config.toml');
  buggy.write({ [config]: `model_reasoning_effort = "high"\n${readFileSync(config, 'utf8')}` });
  expect(await effort()).toBe('high');
});

const token = (exp: number) =>
  [{ alg: 'none' }, { exp, 'https://api.openai.com/auth': { chatgpt_plan_type: 'plus', chatgpt_account_id: 'a' } }, {}]
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.');
const tokens = (exp: number, refresh_token: string) => ({
  id_token: token(exp),
  access_token: token(exp),
  refresh_token,
});

/** Gives codex a ChatGPT login that has expired, and a server that accepts each refresh token once. */
async function withExpiredLogin(box: TestBox, used: string[], action: ModelAction = NO_FINDINGS) {
  const { env, home } = await connectToScriptedModels(['codex'], () => action);
  const url = await serve(async (body) => {
    const { refresh_token } = JSON.parse(body) as { refresh_token: string };
    const reused = used.includes(refresh_token);
    used.push(refresh_token);
    // A slow answer leaves time for a race.
    await sleep(300);
    return reused ? [401, { error: { code: 'refresh_token_reused' } }] : [200, tokens(4e9, 'second')];
  });
  const config = readFileSync(join(home, '.codex/config.toml'), 'utf8');
  const login = {
    auth_mode: 'chatgpt',
    tokens: { ...tokens(1e9, 'first'), account_id: 'a' },
    last_refresh: new Date(0),
  };
  box.write(
    {
      '.codex/config.toml': config.replace('wire_api', 'requires_openai_auth = true, wire_api'),
      '.codex/auth.json': JSON.stringify(login),
      '.config/adversarial-review/config.yaml': 'named: {second: {backend: codex}}',
    },
    home,
  );
  return {
    ...env,
    CODEX_REFRESH_TOKEN_URL_OVERRIDE: `${url}/token`,
  };
}

test('an expired login is refreshed once, however many reviewers and seats use it', async ({ buggy }) => {
  const used: string[] = [];
  const env = await withExpiredLogin(buggy, used);
  const { seats } = await buggy.report(['run', '--reviewers', 'codex,second', '--panel', 'team'], { env });
  expect(seats.length).toBeGreaterThan(2);
  expect(used).toEqual(['first']);
});

test('a refresh token that was already used is a login failure', async ({ buggy }) => {
  const env = await withExpiredLogin(buggy, ['first'], { status: 401, message: 'expired' });
  expect((await buggy.report(RUN, { env })).reviewers).toMatchObject([
    { cause: 'not_logged_in', reason: expect.stringMatching(/already used.*codex login/) },
  ]);
});
