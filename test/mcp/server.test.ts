import { EventEmitter, once } from 'node:events';
import { readdirSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished } from 'vitest';
import { CLI, never, reply, type TestBox } from '../support/box.ts';
import { BUG, isAlive, test } from '../support/fixtures.ts';

const patiently = { timeout: 20_000 };

async function connect(box: TestBox, name = 'some-editor') {
  const client = new Client({ name, version: '1' });
  client.onerror = (error) => expect.soft(error, 'stdout carries protocol only').toBeUndefined();
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], cwd: box.repo, env: box.env }),
  );
  onTestFinished(() => client.close());
  const call = async (tool: string, input: Record<string, unknown> = {}) =>
    (await client.callTool({ name: tool, arguments: input })).structuredContent as { job_id: string };
  return { client, call };
}

test('five read-only tools, none of which can post or lift a safeguard', async ({ box }) => {
  const { client, call } = await connect(box);
  const { tools } = await client.listTools();
  expect(tools).toMatchObject(
    ['review', 'review_result', 'findings', 'review_cancel', 'detect'].map((name) => ({
      name,
      annotations: { readOnlyHint: true },
      outputSchema: { type: 'object' },
    })),
  );
  expect(JSON.stringify(tools).length).toBeLessThan(15_000);
  for (const input of [{ post: true }, { secrets: 'allow' }, { named: {} }])
    expect((await client.callTool({ name: 'review', arguments: input })).isError).toBe(true);
  expect(await call('detect')).toMatchObject({ self: null, backends: { length: 9 } });
});

test('review sends progress, skips the calling vendor and returns the report', async ({ buggy }) => {
  const { client } = await connect(
    buggy.reviewers(['codex', 'claude'], () => reply([BUG])),
    'claude-code',
  );
  const progress: unknown[] = [];
  const input = { diff: `${buggy.git('diff', 'main')}\n`, title: 'Inline', timeout_minutes: 2 };
  const { structuredContent } = await client.callTool(
    { name: 'review', arguments: input },
    { onprogress: ({ message }) => progress.push(message) },
  );
  expect(structuredContent).toMatchObject({
    self: 'claude',
    verdict: 'request_changes',
    reviewers: [{ status: 'ok' }, { status: 'skipped' }],
  });
  expect(progress).toContain('codex: started');
  expect(await client.callTool({ name: 'review', arguments: { target: 'tip' } })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringMatching(/unknown target/) }],
  });
});

test('jobs are bounded, and cancelling or disconnecting kills the reviewers', async ({ buggy }) => {
  const { client, call } = await connect(buggy.reviewers(['codex'], never));
  const alive = () => buggy.calls.flatMap(({ pids }) => pids).filter(isAlive).length;
  // A patch outside git is the cheapest change to review.
  const patch = { repo_dir: buggy.root, diff: `${buggy.git('diff', 'main')}\n` };
  const abandon = new AbortController();
  const abandoned = client
    .callTool({ name: 'review', arguments: patch }, { signal: abandon.signal })
    .catch(() => 'abandoned');
  const [job] = await Promise.all([1, 2, 3].map(() => call('review', { ...patch, wait_seconds: 0 })));
  expect(await client.callTool({ name: 'review', arguments: patch })).toMatchObject({ isError: true });
  await expect.poll(alive, patiently).toBe(4);

  expect(await call('review_cancel', { job_id: job?.job_id })).toMatchObject({ status: 'cancelled' });
  expect(alive()).toBe(3);
  abandon.abort();
  await abandoned;
  await expect.poll(alive, patiently).toBe(2);
  await client.close();
  await expect.poll(() => [alive(), readdirSync(buggy.temp)], patiently).toEqual([0, []]);
});

test('a slow review becomes a job, and an oversized message gets an error but ends neither it nor the server', async ({
  buggy,
}) => {
  const released = new EventEmitter();
  const answer = once(released, 'release').then(() => reply());
  const { call } = await connect(buggy.reviewers(['codex'], () => answer));
  const { job_id } = await call('review', { wait_seconds: 0 });
  expect(await call('review_result', { job_id, wait_seconds: 0.1 })).toEqual({ job_id, status: 'running' });
  await expect(call('review', { diff: 'x'.repeat(11e6) })).rejects.toThrow(/over the limit of 10 MB/);
  released.emit('release');
  expect(await call('review_result', { job_id })).toMatchObject({ verdict: 'approve' });
});

test('a review takes paths, focus and detail, and is saved', async ({ buggy }) => {
  buggy.commit({ 'other.py': 'x = 1\n' });
  const { client, call } = await connect(buggy.reviewers(['codex'], () => reply([BUG])));
  await client.listTools();
  const { job_id } = await call('review', {
    paths: ['users.py'],
    focus: ['errors'],
    detail: 'compact',
    wait_seconds: 0,
  });
  const compact = await call('review_result', { job_id });
  expect(compact).toEqual(JSON.parse((await buggy.cli(['show', '--format', 'compact'])).stdout));
  expect(compact).toMatchObject({ partial: 'users.py', findings: [{ evidence: BUG.evidence }] });
  expect(await call('review_result', { job_id, detail: 'full' })).toMatchObject({
    focus: ['errors'],
    coverage: { length: 2 },
  });
});

test("findings and saved reviews can be read, but not a dismissal's reason", async ({ buggy }) => {
  const { run_id, findings } = await buggy.reviewers(['codex'], () => reply([BUG])).run();
  const { id = '' } = findings[0] ?? {};
  const { call } = await connect(buggy);
  expect(await call('findings')).toMatchObject({ findings: [{ id, status: 'open', claim: BUG.claim }] });
  expect(await call('findings', { run_id })).toMatchObject({ verdict: 'request_changes' });

  await buggy.cli(['findings', 'dismiss', id, '--reason', 'Private']);
  const read = [await call('findings', { id: id.slice(0, 4) }), await call('review_result', { job_id: run_id })];
  expect(read).toMatchObject([
    { findings: [{ status: 'dismissed', reports: [{ evidence: BUG.evidence }], history: [{ run_id }] }] },
    { verdict: 'approve', set_aside: [{ id }] },
  ]);
  expect(JSON.stringify(read)).not.toContain('Private');
});
