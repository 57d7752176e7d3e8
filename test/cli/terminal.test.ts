import { stripVTControlCharacters } from 'node:util';
import { expect } from 'vitest';
import { reply, type TestBox } from '../support/box.ts';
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

/** Runs a command whose worker changes nothing, and types these lines at the gate that it stops at. */
async function atGate(box: TestBox, args: string[], keys: string[]) {
  box.reviewers(['claude', 'gemini'], (call) => (isReview(call) ? reply([BUG]) : { text: 'No edit.' }));
  const { exitCode, stdout, stderr } = await box.cli(args, { keys });
  expect(stderr).toMatch(/The last attempt changed nothing[^]*\[y\]es, \[n\]o/);
  const notes = box.calls.filter((call) => !isReview(call)).map(({ brief }) => brief.includes('Raise the error'));
  return { exitCode, stdout, stderr, notes };
}

const FIX = ['fix', '--worker', 'claude'];

test('at a gate on a terminal, Enter leaves the run waiting, and "n" rejects it', async ({ buggy }) => {
  const waiting = await atGate(buggy, FIX, ['']);
  expect(waiting).toMatchObject({ exitCode: 4, stdout: expect.stringContaining('is waiting'), notes: [false] });
  const [, id = ''] = /adversarial-review resume (\w+)/.exec(waiting.stderr) ?? [];
  expect(await atGate(buggy, ['resume', id], ['n'])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('is rejected'),
    notes: [false],
  });
});

test('at a gate on a terminal, "t" tries again with a note, and "y" accepts', async ({ buggy }) => {
  expect(await atGate(buggy, FIX, ['t', 'Raise the error', 'y'])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('is done'),
    notes: [false, true],
  });
});

test("a flag's value is never taken for --version", async ({ buggy }) => {
  expect((await buggy.reviewers(['codex']).run('--title', '-V', '--body', '--version')).verdict).toBe('approve');
  expect((await buggy.cli(['run', '--version'])).stdout).toMatch(/^\d+\.\d+\.\d+$/);
});
