import { mkdtempSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';
import type { DoctorFixture } from '../../backends/doctor/fixture.ts';
import { doctorFixtures } from '../../backends/doctor/index.ts';
import { TEST_HOME_PARENT } from '../../src/doctor/examine.ts';
import { type ModelAction, type ModelRequest, startScriptedModel } from '../../src/doctor/scripted-model.ts';
import { createTestHome } from '../../src/doctor/test-home.ts';

const MODULES = resolve('test/real/node_modules');

export const REAL_BIN = join(MODULES, '.bin');
export const REAL_PATH = [REAL_BIN, join(MODULES, '@aaif/goose-binary-linux-x64/bin'), process.env.PATH].join(':');

export const NO_FINDINGS = { answer: { findings: [], checked: ['the diff'], conclusion: 'no_problems' } };

export function fixtureOf(cli: string): DoctorFixture {
  const fixture = doctorFixtures[cli];
  if (!fixture) throw new Error(`${cli} has no fixture`);
  return fixture;
}

/** A throwaway home in which each of these real CLIs talks to its own scripted model, with a dummy key. */
export async function connectToScriptedModels(
  clis: string[],
  script: (cli: string, request: ModelRequest) => ModelAction,
) {
  const root = mkdtempSync(join(TEST_HOME_PARENT, 'ar-real-'));
  const env: Record<string, string | undefined> = {};
  const requests = new Map<string, ModelRequest[]>();
  for (const cli of clis) {
    const model = await startScriptedModel((request) => script(cli, request));
    onTestFinished(() => model.close());
    requests.set(cli, model.requests);
    Object.assign(
      env,
      (await createTestHome(fixtureOf(cli), root, { url: model.url, hijackUrl: model.url }, { PATH: REAL_PATH })).env,
    );
  }
  onTestFinished(() => rmSync(root, { recursive: true, force: true, maxRetries: 3 }));
  return { env: { ...env, GIT_CONFIG_NOSYSTEM: '1' }, requests, home: join(root, 'home') };
}
