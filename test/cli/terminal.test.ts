import { stripVTControlCharacters } from 'node:util';
import { expect } from 'vitest';
import { reply } from '../support/box.ts';
import { isReview } from '../support/fix.ts';
import { test } from '../support/fixtures.ts';
import { BUG } from '../support/planted-bug.ts';

test('on a terminal, progress is one live line for each reviewer', async ({ buggy }) => {
  buggy.reviewers(['codex', 'grok'], async ({ cli }) => {
    await new Promise((resolve) => setTimeout(resolve, 300));
    return cli === 'codex' ? reply() : { exit: 1, stderr: 'Not signed in' };
  });
  const { stderr } = await buggy.cli(['run', '--format', 'text'], { keys: [] });
  expect(stripVTControlCharacters(stderr)).toMatch(/codex {2}working, \d+ s[^]*✓ codex {2}answered in/);
  expect(stderr).toMatch(/✗ grok {3}unavailable: .*Not signed in/);
  expect(stderr).not.toContain('codex: started');
});

test.for([
  [['y'], 0, 'is done', 1],
  [['n'], 0, 'is rejected', 1],
  [[''], 4, 'is waiting', 1],
  [['t', 'Raise the error', 'y'], 0, 'is done', 2],
] as const)('at a gate on a terminal, typing %j exits %d', async ([keys, exit, status, attempts], { buggy }) => {
  buggy.reviewers(['claude', 'codex'], (call) => (isReview(call) ? reply([BUG]) : { text: 'No edit.' }));
  const { exitCode, stdout, stderr } = await buggy.cli(['fix', '--worker', 'claude'], { keys: [...keys] });
  expect(stderr).toMatch(/The last attempt changed nothing[^]*\[y\]es, \[n\]o/);
  expect([exitCode, stdout.includes(status)]).toEqual([exit, true]);
  const briefs = buggy.calls.filter((call) => !isReview(call)).map(({ brief }) => brief.includes('Raise the error'));
  expect(briefs).toEqual([false, true].slice(0, attempts));
});

test("a flag's value is never taken for --version", async ({ buggy }) => {
  expect((await buggy.reviewers(['codex']).run('--title', '-V', '--body', '--version')).verdict).toBe('approve');
  expect((await buggy.cli(['run', '--version'])).stdout).toMatch(/^\d+\.\d+\.\d+$/);
});
