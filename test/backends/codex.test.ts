import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { refusalOf } from '../../src/reviewers/probes.ts';
import { test } from '../support/fixtures.ts';
import { reviewPatch } from '../support/library.ts';

test.for([
  ['', {}, 'medium'],
  ['[profiles.other]\nmodel_reasoning_effort = "low"', {}, 'medium'],
  ['model_reasoning_effort = "low"', {}, undefined],
  ['model_reasoning_effort = "low"', { effort: 'high' }, 'high'],
] as const)(
  'with the config %j and the flags %j, the effort passed is %s',
  async ([config, flags, effort], { box }) => {
    await reviewPatch(box.reviewers(['codex']).write({ '.codex/config.toml': config }, box.home), flags);
    expect(/model_reasoning_effort="(\w+)"/.exec(box.calls[0]?.args.join(' ') ?? 'not called')?.[1]).toBe(effort);
    expect(box.calls).toHaveLength(1);
  },
);

test('the probes that may renew a login never overlap, even for two reviewers', async ({ box }) => {
  const log = join(box.root, 'log');
  box.reviewers(['real-codex']).userConfig('named: {second: {backend: codex}}');
  box.executable(
    'codex',
    `case "$*" in --version|exec*|*ephemeral*) ;; *) echo start >> ${log}; sleep 0.2; echo end >> ${log};; esac; exec real-codex "$@"`,
  );
  await reviewPatch(box, { reviewers: ['codex', 'second'] });
  expect(readFileSync(log, 'utf8')).toBe('start\nend\nstart\nend\n');
});

test('a refusal for a pull request says what to check', () => {
  expect(refusalOf({ unverifiedSafeguards: [{ safeguard: 'sandbox', risk: 'it failed' }] }, true)?.reason).toMatch(
    /^it failed; a pull request needs that safeguard; check .*user namespaces/,
  );
});
