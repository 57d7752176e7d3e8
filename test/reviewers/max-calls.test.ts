import { expect } from 'vitest';
import { reply } from '../support/box.ts';
import { BUG, test } from '../support/fixtures.ts';
import { reviewPatch } from '../support/library.ts';

test.for([[['--max-calls', '1']], [['--max-calls', '2', '--panel', 'personas', '--scout']]])(
  'a larger plan is refused before any call: %j',
  async ([flags = []], { buggy }) => {
    expect(await buggy.reviewers(['codex', 'claude']).refusal(['run', ...flags])).toMatch(
      /needs \d+ calls, and --max-calls allows/,
    );
    expect(buggy.calls).toEqual([]);
  },
);

test("a retry does not take another seat's call", async ({ box }) => {
  box.reviewers(['codex'], () => ({ text: 'Looks fine.' }));
  const { seats, verdict, reviewers } = await reviewPatch(box, { panel: 'team', concurrency: 1, maxCalls: 5 });
  expect(box.calls).toHaveLength(5);
  expect([verdict, reviewers[0]?.calls, new Set(seats.map(({ cause }) => cause))]).toEqual([
    'inconclusive',
    5,
    new Set(['bad_reply']),
  ]);
});

test('a check that would go over the cap is left out with a warning, and its finding stays', async ({ box }) => {
  const report = await reviewPatch(
    box.reviewers(['codex', 'claude'], () => reply([BUG])),
    { verify: true, maxCalls: 2 },
  );
  expect(box.calls).toHaveLength(2);
  expect(report).toMatchObject({
    verdict: 'request_changes',
    warnings: [expect.stringMatching(/did not verify .*raise --max-calls/)],
  });
});

test('a saved reply is no call, and is not announced as one', async ({ buggy }) => {
  await buggy.reviewers(['codex', 'claude']).run('--track', '--reviewers', 'codex');
  const { stdout, stderr } = await buggy.cli(['run', '--track', '--max-calls', '1', '--format', 'text']);
  expect(stderr).toMatch(/sending 1 changed file to claude\n[^]*codex: its earlier answer still holds/);
  expect(stdout.split('\n')).toContain('1 call · 100 tokens in, 20 out · no cost reported');
});

test('a dry run starts with its calls and tokens', async ({ buggy }) => {
  const { stdout } = await buggy
    .reviewers(['codex', 'claude'])
    .cli(['run', '--dry-run', '--format', 'text', '--max-calls', '1']);
  expect(stdout).toMatch(/^Dry run: 2 calls, about [\d,]+ tokens[^=]*more than --max-calls 1 allows/);
});
