import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import type { DoctorFixture } from '../../backends/doctor/fixture.ts';
import { doctorFixtures } from '../../backends/doctor/index.ts';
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
  // codex does not set up its helper programs in a home under the system temp folder.
  const root = mkdtempSync('/var/tmp/ar-real-');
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

/** Starts a JSON server on loopback for the length of the test, and returns its address. */
export async function serve(answer: (body: string) => Promise<[status: number, value: object]>): Promise<string> {
  const server = createServer((request, response) => {
    void text(request)
      .then(answer)
      .then(([status, value]) =>
        response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value)),
      );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
