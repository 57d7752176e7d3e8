import { expect } from 'vitest';
import { mergeSettings } from '../../src/config/settings.ts';
import { readOutput } from '../../src/reviewers/call.ts';
import { reviewerNamed } from '../../src/reviewers/select.ts';
import { never, reply } from '../support/box.ts';
import { BUG, test } from '../support/fixtures.ts';
import { reviewPatch } from '../support/library.ts';

const fails = (stderr: string) => ({ exit: 1, stdout: '', stderr });
const read = (stderr: string, cli = 'codex') =>
  readOutput(fails(stderr), reviewerNamed(cli, mergeSettings([], {}), {}), Promise.resolve(null));

test.for([
  ['Selected model is at capacity. Please try a different model.', 'passing'],
  ['API Error: 529 Overloaded', 'passing'],
  ['API Error: Server is temporarily limiting requests (not your usage limit)', 'passing'],
  ['Rate limit reached on tokens per min (TPM): Limit 30000. Please try again in 6.2s.', 'passing'],
  ['You exceeded your current quota. Please retry in 23.5s. (status 429)', 'passing'],
  ['503 upstream connect error', 'passing'],
  ['You exceeded your current quota, limit: 0. Please retry in 23.5s. (status 429)', 'quota'],
  ['Rate limit reached on requests per day (RPD). Please try again in 20s.', 'quota'],
  ['429 You exceeded your current quota, please check your plan and billing details.', 'quota'],
  ['429 Your rate limit resets in 5 hours', 'quota'],
  ['To use Codex with your ChatGPT plan, upgrade to Plus: https://chatgpt.com/explore/plus.', 'quota'],
  ['Request too large on tokens per min (TPM): Limit 30000, Requested 50000', 'too_long'],
  ['Your access token could not be refreshed because your refresh token was already used.', 'not_logged_in'],
  ['This request has been flagged for possible cybersecurity risk.', 'refused'],
  ['connect ECONNREFUSED 127.0.0.1:503', 'network'],
  ['connection to the load balancer timed out after 30 s; retries exhausted', 'network'],
  ['the daily build needs an upgrade to Node 22', 'crashed'],
  ['{"type":"start"}\n{"echo":"429"}\nKilled', 'crashed'],
  ['review.sh: line 500: oops', 'crashed'],
  ['API Error: 400 bad request', 'provider'],
] as const)('"%s" is %s', async ([message, kind]) => {
  const { failure, passing } = await read(message);
  expect(passing ? 'passing' : failure?.cause).toBe(kind);
});

test.for([
  ['\u001b[33mWarning: 256-color support not detected.\u001b[0m\nLoaded cached credentials.\nIt broke', 'It broke'],
  ['Starting\nTypeError: it broke\n    at main (file:///a.js:1:1)\nWarning: no network', 'TypeError: it broke'],
  ['Starting\nNot logged in\nSee the manual', 'Not logged in See the manual'],
  ['(node:1) [DEP0040] DeprecationWarning: old\nIt broke\nUsage: x [--api-key]', 'It broke'],
  ['Warning: that was all', 'Warning: that was all'],
] as const)('the reason in %j is "%s"', async ([stderr, reason]) => {
  expect((await read(stderr)).failure?.reason.split('; ')[0]).toBe(`exit 1: ${reason}`);
});

// The waits shrink with the time limit.
const SHORT = { timeoutMinutes: 0.1 };

test('a passing failure is tried again, and the same brief is sent', async ({ box }) => {
  box.reviewers(['codex'], () => (box.calls.length < 3 ? fails('Selected model is at capacity') : reply([BUG])));
  expect((await reviewPatch(box, SHORT)).reviewers).toMatchObject([{ status: 'ok', findings: 1 }]);
  expect(box.calls.map(({ brief }) => brief)).toEqual(Array(3).fill(box.calls[0]?.brief));
});

test('one that stays ends after four tries, and does not cost the waiting seats their turn', async ({ box }) => {
  box.reviewers(['codex'], () => (box.calls.length <= 4 ? fails('429 Too Many Requests') : reply()));
  const { seats } = await reviewPatch(box, { timeoutMinutes: 0.2, panel: 'team', concurrency: 1 });
  expect(seats.slice(0, 2).map(({ cause }) => cause)).toEqual(['provider', null]);
});

test("when the time runs out during a retry, the provider's error is the reason", async ({ box }) => {
  box.reviewers(['codex'], () => (box.calls.length === 1 ? fails('529 Overloaded') : never()));
  expect((await reviewPatch(box, { timeoutMinutes: 0.05 })).reviewers).toMatchObject([{ cause: 'provider' }]);
});

test('a login failure names the variable that was withheld or is missing', async ({ box }) => {
  const errors: Record<string, string> = {
    claude: 'apiKeyHelper failed: VAULT_TOKEN is unset',
    codex: 'Missing environment variable: `MY_KEY`.',
    local: '401',
    grok: 'Not signed in',
  };
  box.reviewers(Object.keys(errors), ({ cli }) => fails(errors[cli] ?? ''));
  box.userConfig('reviewers: [claude, codex, local, grok]\nnamed: {local: {command: [local]}}');
  const { reviewers } = await reviewPatch(box, { env: { VAULT_TOKEN: 'hunter2' } });
  expect(reviewers.map(({ cause, reason }) => `${cause}: ${reason.replace(/.*?; /, '')}`)).toEqual([
    'not_logged_in: VAULT_TOKEN was withheld from it; put `keep_env: {claude: [VAULT_TOKEN]}` in your own config',
    'not_logged_in: set MY_KEY',
    expect.stringMatching(/^not_logged_in: .*\(VAULT_TOKEN\), list that under keep_env\.local/),
    'not_logged_in: run `grok login`',
  ]);
});

test('it also names the calling agent, and the line that leaves a default reviewer out', async ({ box }) => {
  box.reviewers(['codex', 'grok', 'claude'], ({ cli }) => (cli === 'grok' ? fails('Not signed in') : reply()));
  const { reviewers, complete } = await reviewPatch(box, { self: 'codex' });
  const reason = reviewers[1]?.reason ?? '';
  expect([complete, reason]).toEqual([false, expect.stringMatching(/codex keeps keys.*install --harness codex/)]);
  const [, line = '', file = ''] = /for good, put `(.*)` in (.*)$/.exec(reason) ?? [];
  expect(await reviewPatch(box.write({ [file]: line }))).toMatchObject({
    complete: true,
    reviewers: [{ name: 'codex' }, { name: 'claude' }],
  });
});
