import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { Output } from '../../backends/backend.ts';
import { replySchema } from '../../schemas/reply.ts';
import { mergeSettings } from '../../src/config/settings.ts';
import { readReply } from '../../src/findings/read-reply.ts';
import { askWithRetry, toSeatResult } from '../../src/reviewers/attempts.ts';
import { readOutput } from '../../src/reviewers/call.ts';
import { reviewerNamed } from '../../src/reviewers/select.ts';
import { FIVE } from '../support/box.ts';
import { test } from '../support/fixtures.ts';
import { reviewPatch } from '../support/library.ts';

// What the real CLIs printed, by the cause that we have to give it.
const CASES: Record<string, Record<string, string>> = {
  codex: {
    ok: 'hardened',
    not_logged_in: '401 not-logged-in missing-env-key',
    quota: 'quota usage-limit',
    provider: '429 500',
    too_long: 'context-too-long stdin-5MB',
    unsupported_version: 'unknown-c unknown-flag',
    bad_model: 'unknown-model',
    network: 'unreachable-bounded',
    bad_reply: 'schema-violating',
  },
  claude: {
    ok: 'hardened schema-ok schema-text-only',
    not_logged_in: '401 not-logged-in',
    quota: 'quota usage-limit',
    provider: '429 500',
    refused: 'refusal',
    too_long: 'context-too-long stdin-11MB',
    unsupported_version: 'unknown-flag',
    bad_model: 'unknown-model',
    network: 'unreachable',
    bad_reply: 'schema-invalid',
  },
  copilot: {
    ok: 'hardened-success success',
    not_logged_in: '401 not-logged-in',
    quota: '402-quota',
    provider: '429-rate 500',
    too_long: 'context-too-long',
    unsupported_version: 'unknown-flag',
    bad_model: 'unknown-model',
    network: 'unreachable',
    bad_reply: 'empty-answer max-tokens',
  },
  gemini: {
    ok: 'hardened-success',
    not_logged_in: '401 400-bad-key not-logged-in not-logged-in-key-missing not-logged-in-oauth',
    quota: '429-daily-quota',
    provider: '500',
    too_long: 'context-too-long',
    unsupported_version: 'unknown-flag',
    bad_model: 'unknown-model',
    network: 'unreachable',
    bad_reply: 'empty-answer max-tokens size-5mb',
  },
  grok: {
    ok: 'success-hardened json-schema-fenced',
    not_logged_in: 'http-401 not-logged-in',
    quota: 'http-403',
    provider: 'http-429 http-500-GROK_MAX_RETRIES-2',
    too_long: 'context-too-long',
    unsupported_version: 'unknown-flag',
    bad_model: 'http-404-model unknown-model',
    network: 'network-unreachable-GROK_MAX_RETRIES-2',
    bad_reply: 'empty-reply json-schema-prose max-tokens permission-cancelled',
  },
};

const rows = Object.entries(CASES).flatMap(([cli, causes]) =>
  Object.entries(causes).flatMap(([cause, names]) => names.split(' ').map((name) => ({ cli, name, cause }))),
);

type Capture = Output & { exit: number };

function capture(cli: string, name: string): Capture {
  const captures = JSON.parse(
    readFileSync(join(import.meta.dirname, `../fixtures/captures/${cli}.json`), 'utf8'),
  ) as Record<string, Capture>;
  if (!captures[name]) throw new Error(`${cli} has no capture ${name}`);
  return captures[name];
}

test.for(rows)('$cli $name is $cause', async ({ cli, name, cause }) => {
  const reviewer = reviewerNamed(cli, mergeSettings([], {}), {});
  const attempts = await askWithRetry(
    '',
    () => readOutput(capture(cli, name), reviewer, Promise.resolve('1.2.3')),
    // The captures show each CLI's envelope. The scripted findings in them do not follow our reply schema.
    (text) => {
      const value = readReply(text);
      return { value, error: value.findings.length > 0 ? undefined : value.error };
    },
    () => true,
  );
  const result = toSeatResult({ reviewer, access: 'read', label: '', brief: '', schema: replySchema() }, attempts, 0);
  expect(result.cause ?? result.status, result.reason).toBe(cause);
  expect(attempts[0]?.passing ?? false).toBe(cause === 'provider');
  if (cause === 'ok') return;
  expect(result.status).toBe(cause === 'not_logged_in' || cause === 'unsupported_version' ? 'unavailable' : 'error');
  expect(result.reason).toMatch(cause === 'unsupported_version' ? /1\.2\.3 and we tested \d/ : /^.+; .+$/);
  // Only an unreadable reply is worth a second try. Looser flags never are.
  expect(attempts).toHaveLength(cause === 'bad_reply' ? 2 : 1);
});

test('a rejected flag reaches the report with the version that is installed, and is not tried again', async ({
  box,
}) => {
  const { reviewers } = await reviewPatch(box.reviewers(FIVE, ({ cli }) => capture(cli, 'unknown-flag')));
  expect(reviewers).toMatchObject(
    FIVE.map((name) => ({ name, cause: 'unsupported_version', reason: expect.stringContaining(`${name} 1.2.3`) })),
  );
  expect(box.calls).toHaveLength(5);
});
