import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { review } from '../../src/index.ts';
import { test } from '../support/fixtures.ts';
import type { StandInAction } from '../support/sandbox.ts';

// What the real CLIs printed, by the cause that we have to give it.
const CASES: Record<string, Record<string, string>> = {
  codex: {
    ok: 'hardened',
    not_logged_in: '401 not-logged-in missing-env-key',
    quota: '429 quota usage-limit',
    provider: '500',
    too_long: 'context-too-long stdin-5MB',
    unsupported_version: 'unknown-c unknown-flag',
    bad_model: 'unknown-model',
    network: 'unreachable-bounded',
    bad_reply: 'schema-violating',
  },
  claude: {
    ok: 'hardened schema-ok schema-text-only',
    not_logged_in: '401 not-logged-in',
    quota: '429 quota usage-limit',
    provider: '500 refusal',
    too_long: 'context-too-long stdin-11MB',
    unsupported_version: 'unknown-flag',
    bad_model: 'unknown-model',
    network: 'unreachable',
    bad_reply: 'schema-invalid',
  },
  copilot: {
    ok: 'hardened-success success',
    not_logged_in: '401 not-logged-in',
    quota: '402-quota 429-rate',
    provider: '500',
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
    quota: 'http-403 http-429',
    provider: 'http-500-GROK_MAX_RETRIES-2',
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

test.for(rows)('$cli $name is $cause', async ({ cli, name, cause }, { buggy }) => {
  const captures = JSON.parse(readFileSync(`test/fixtures/captures/${cli}.json`, 'utf8')) as Record<
    string,
    StandInAction
  >;
  buggy.reviewers([cli], () => captures[name] ?? { exit: 99 });
  const [row] = (await review({ repoDir: buggy.repo, env: buggy.env })).reviewers;
  expect(row?.cause ?? row?.status, row?.reason).toBe(cause);
  if (cause === 'ok') return;
  expect(row?.status).toBe(cause === 'not_logged_in' || cause === 'unsupported_version' ? 'unavailable' : 'error');
  expect(row?.reason).toMatch(cause === 'unsupported_version' ? /1\.2\.3 and we tested \d/ : /^.+; .+$/);
  // Only an unreadable reply is worth a second try. Looser flags never are.
  expect(buggy.calls).toHaveLength(cause === 'bad_reply' ? 2 : 1);
});
