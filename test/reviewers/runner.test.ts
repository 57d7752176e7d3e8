import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { FIVE, never, reply, type TestBox } from '../support/box.ts';
import { AFTER, BUG, isAlive, lines, test } from '../support/fixtures.ts';
import { replyText, reviewAdded } from '../support/in-memory.ts';
import { adding, reviewPatch } from '../support/library.ts';

const patiently = { timeout: 20_000 };
const survivors = (box: TestBox) => box.calls.flatMap(({ pids }) => pids).filter(isAlive);
const withChild = { env: { STAND_IN_CHILD: '1' } };

test('a timeout ends the reviewer and its descendants', async ({ box }) => {
  const report = await reviewPatch(box.reviewers(['codex'], never), { timeoutMinutes: 0.05, ...withChild });
  expect(report).toMatchObject({ verdict: 'inconclusive', reviewers: [{ status: 'timeout' }] });
  expect(box.calls[0]?.pids).toHaveLength(2);
  expect(survivors(box)).toEqual([]);
});

test('an answer counts even if a descendant holds the pipe open', async ({ box }) => {
  expect((await reviewPatch(box.reviewers(['claude']), withChild)).verdict).toBe('approve');
  expect(survivors(box)).toEqual([]);
});

test.for([
  ['SIGINT', 130],
  ['SIGTERM', 143],
  ['SIGHUP', 129],
  ['SIGKILL', undefined],
] as const)('%s leaves no process or folder', async ([signal, exit], { buggy }) => {
  const running = buggy
    .reviewers(['codex', 'claude'], ({ cli }) => (cli === 'codex' ? never() : reply([BUG])))
    .spawn(['run'], withChild);
  let progress = '';
  running.stderr.on('data', (chunk: Buffer) => (progress += chunk.toString()));
  await expect.poll(() => buggy.calls.length === 2 && progress.includes('claude: answered'), patiently).toBe(true);
  running.kill(signal);
  const { exitCode, stdout } = await running;

  expect(exitCode).toBe(exit);
  if (exit)
    expect(JSON.parse(stdout)).toMatchObject({
      complete: false,
      reviewers: [{ cause: 'interrupted' }, { status: 'ok' }],
      findings: [{ line: 3 }],
    });
  await expect.poll(() => [...survivors(buggy), ...readdirSync(buggy.temp)], patiently).toEqual([]);
});

test("a dead run's folder goes on the next run", async ({ box }) => {
  mkdirSync(join(box.temp, 'adversarial-review-4194303-abcdef/ws'), { recursive: true });
  await reviewPatch(box);
  expect(readdirSync(box.temp)).toEqual([]);
});

test("nothing that one reviewer prints costs the others' results", async ({ box }) => {
  const deep = `${'{"a":'.repeat(100_000)}1${'}'.repeat(100_000)}`;
  const acts = {
    codex: reply([BUG]),
    copilot: { flood: true },
    gemini: { stdout: '\0\u001b[2J' },
    grok: { text: '['.repeat(1e6) },
    claude: { stdout: `{"structured_output":${deep}}` },
  };
  const report = await reviewPatch(box.reviewers(FIVE, ({ cli }) => acts[cli as keyof typeof acts]));
  expect(report.reviewers.map(({ cause }) => cause)).toEqual([
    null,
    'output_limit',
    'bad_reply',
    'bad_reply',
    'crashed',
  ]);
  expect(report.findings).toHaveLength(1);
});

test('an unreadable reply is asked for once more, and what was salvaged is kept', async ({ box }) => {
  const cut = { text: `{"findings": [${JSON.stringify(BUG)}, {"severity": "hi` };
  expect(await reviewPatch(box.reviewers(['codex'], () => (box.calls.length === 1 ? cut : reply())))).toMatchObject({
    reviewers: [{ status: 'ok' }],
    findings: [{ line: 3 }],
  });
  expect(box.calls[1]?.brief).toMatch(/could not be accepted: it is cut off/);
  expect(await reviewAdded({ 'users.py': AFTER }, {}, () => cut.text)).toMatchObject({
    verdict: 'request_changes',
    complete: false,
    findings: [{ reports: [{}] }],
  });
});

const manyParts = (box: TestBox) =>
  adding(
    box,
    Object.fromEntries(['b', 'c', 'd', 'e'].map((name) => [`${name}/f.py`, lines(400, (n) => `value_${n} = 1`)])),
  );

test('a seat that never got its turn is a timeout', async ({ box }) => {
  const { seats } = await reviewPatch(box.reviewers(['codex'], never), {
    ...manyParts(box),
    briefKb: 10,
    concurrency: 2,
    timeoutMinutes: 0.05,
  });
  expect(box.calls.map(({ brief }) => /part (\d) of/.exec(brief)?.[1] ?? '').sort()).toEqual(['1', '2']);
  expect(seats.map(({ status, reason }) => [status, reason.includes('never got its turn')])).toEqual(
    [false, false, true, true].map((waited) => ['timeout', waited]),
  );
});

test('a dead login is not tried again for each part', async ({ box }) => {
  box.reviewers(['codex'], () => ({ exit: 1, stderr: 'Not logged in' }));
  const { seats } = await reviewPatch(box, { ...manyParts(box), briefKb: 10, concurrency: 1 });
  expect([seats.map(({ cause }) => cause), box.calls.length]).toEqual([Array(4).fill('not_logged_in'), 1]);
});

test('a failed probe is a warning, and codex still cannot write', async ({ box }) => {
  box.reviewers(['real-codex']).executable('codex', 'case $1 in sandbox|mcp) exit 1;; esac; exec real-codex "$@"');
  const { warnings } = await reviewPatch(box);
  expect(warnings).toEqual([expect.stringMatching(/MCP servers/), expect.stringMatching(/may read outside/)]);
  expect(box.calls[0]?.args.join(' ')).toContain('-s read-only');
});

test('gemini does not run under a planted .gemini/.env', async ({ box }) => {
  const report = await reviewPatch(box.reviewers(['gemini']).write({ '.gemini/.env': 'X=1' }, box.temp));
  expect([report.reviewers[0]?.status, report.reviewers[0]?.cause, box.calls]).toEqual(['unavailable', 'unsafe', []]);
});

test('a second reply that drops what the first began to say is flagged', async () => {
  const text = '{"findings": [{"severity": "critical", "claim": "SQL injection", "evidence": "the id';
  const replies = [text];
  expect(await reviewAdded({ 'users.py': AFTER }, {}, () => replies.shift() ?? replyText())).toMatchObject({
    reviewers: [{ status: 'ok', raw: text }],
    verdict: 'inconclusive',
    warnings: [expect.stringMatching(/may have held a finding/)],
  });
});

test('pi and opencode review when they are named', async ({ box }) => {
  const reviewers = ['pi', 'opencode'];
  const event = JSON.stringify({ type: 'text', part: { text: replyText([BUG]) } });
  box.reviewers(reviewers, ({ cli }) => (cli === 'opencode' ? { stdout: event } : reply([BUG])));
  const report = await reviewPatch(box, { reviewers });
  expect(report.reviewers).toMatchObject(reviewers.map((name) => ({ name, status: 'ok', findings: 1 })));
});
