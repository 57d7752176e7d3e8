import { mkdtempSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';
import type { Trial } from '../../backends/backend.ts';
import { HOMES } from '../../src/doctor/examine.ts';
import { type ModelRequest, type Move, startModel } from '../../src/doctor/scripted-model.ts';
import { furnishHome } from '../../src/doctor/test-repo.ts';
import { backendNamed } from '../../src/reviewers/identity.ts';

const MODULES = resolve('test/real/node_modules');

export const REAL_BIN = join(MODULES, '.bin');
export const REAL_PATH = [REAL_BIN, join(MODULES, '@aaif/goose-binary-linux-x64/bin'), process.env.PATH].join(':');

export function trialOf(cli: string): Trial {
  const trial = backendNamed(cli)?.trial;
  if (!trial) throw new Error(`${cli} has no trial`);
  return trial;
}

/** A throwaway home in which each of these real CLIs talks to its own scripted model, with a dummy key. */
export async function wire(clis: string[], script: (cli: string, request: ModelRequest) => Move) {
  const root = mkdtempSync(join(HOMES, 'ar-real-'));
  const env: Record<string, string | undefined> = {};
  const requests = new Map<string, ModelRequest[]>();
  for (const cli of clis) {
    const model = await startModel((request) => script(cli, request));
    onTestFinished(() => model.close());
    requests.set(cli, model.requests);
    Object.assign(
      env,
      (await furnishHome(trialOf(cli), root, { url: model.url, hijackUrl: model.url }, { PATH: REAL_PATH })).env,
    );
  }
  onTestFinished(() => rmSync(root, { recursive: true, force: true, maxRetries: 3 }));
  return { env: { ...env, GIT_CONFIG_NOSYSTEM: '1' }, requests };
}
