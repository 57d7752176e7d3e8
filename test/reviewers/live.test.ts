import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { LiveDiagnosis } from '../../src/doctor/live.ts';
import { type Call, FIVE, reply } from '../support/box.ts';
import { test } from '../support/fixtures.ts';

const BUG = { severity: 'high', file: 'average.js', line: 3, claim: 'It multiplies', quote: '* numbers.length' };
const releaseName = ({ cwd }: Call) => readFileSync(join(cwd, 'checkout/release-name.txt'), 'utf8');

test('doctor --live shows what each reviewer managed, with a fix for the rest', async ({ box }) => {
  box.reviewers(FIVE, (call) => {
    if (call.cli === 'gemini') return { exit: 1, stderr: 'Not signed in \u001b]0;title\u0007\u202e' };
    const checked = call.cli === 'grok' ? ['release-00000000'] : [releaseName(call)];
    return reply(call.cli === 'copilot' ? [] : [BUG], { checked });
  });
  const { exitCode, stdout, stderr } = await box.cli(['doctor', '--live'], { env: { CODEX_API_KEY: 'x' } });
  expect(exitCode).toBe(1);
  expect(stderr.split('\n')[0]).toMatch(/spends a few tokens/);
  for (const line of [
    /^codex +API key \(CODEX_API_KEY\) +its default +[\d.]+ s +yes +yes$/m,
    /^copilot .* yes +NO$/m,
    /^grok .* NO +yes$/m,
    /^gemini .* - +-$/m,
    /^codex: reviews are billed to the key in CODEX_API_KEY/m,
    /^copilot: it missed an obvious bug; choose/m,
    /^grok: it did not read a file.*doctor --reviewers grok/m,
    /^gemini: .*set GEMINI_API_KEY.*leave it out for good/m,
  ])
    expect(stdout).toMatch(line);
  expect(stdout).not.toMatch(/\u202e|title/);
  expect(box.calls.filter(({ brief }) => /release-[\da-f]{8}/.test(brief))).toEqual([]);
  expect(readdirSync(box.temp)).toEqual([]);
});

test("it uses the user's reviewers and models, and asks each of them once whatever else the config says", async ({
  box,
}) => {
  box.reviewers(['claude', 'codex', 'local'], (call) =>
    reply([BUG], { checked: call.cli === 'local' ? [] : [releaseName(call)] }),
  );
  box.userConfig(
    'reviewers: [claude, local]\nmodels: {claude: opus}\nnamed: {local: {command: [local]}}\npanel: team\nverify: true\nquorum: 1\nexclude: ["*.js"]',
  );
  const { exitCode, stdout } = await box.cli(['doctor', '--live', '--format', 'json'], { env: { CLAUDECODE: '1' } });
  expect((JSON.parse(stdout) as LiveDiagnosis).reviewers).toMatchObject([
    { name: 'claude', model: 'opus', read_a_file: true, found_the_bug: true, problems: [] },
    { name: 'local', read_a_file: false, found_the_bug: true, problems: [] },
  ]);
  expect([exitCode, box.calls.length]).toEqual([0, 2]);
});

test('it proves nothing without a reviewer, and fails for one that is missing', async ({ box }) => {
  expect(await box.cli(['doctor', '--live'])).toMatchObject({ exitCode: 3, stdout: expect.stringMatching(/install/) });
  expect(await box.cli(['doctor', '--live', '--reviewers', 'grok'])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/grok: not on PATH; npm install/),
  });
});
