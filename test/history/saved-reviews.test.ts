import { cpSync, existsSync, mkdirSync, readdirSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { review } from '../../src/index.ts';
import { never, reply, type TestBox } from '../support/box.ts';
import { AFTER, BUG, TOKEN, test } from '../support/fixtures.ts';

const store = (box: TestBox) => join(box.home, '.local/state/adversarial-review/reviews');
const folders = (box: TestBox) => readdirSync(store(box)).filter((name) => !name.startsWith('.'));
const history = async (box: TestBox, ...flags: string[]) =>
  JSON.parse((await box.cli(['history', ...flags])).stdout) as { reviews: { id: string }[]; reviewers: object[] };

test('a review is saved privately and without secrets, and is shown again without a call', async ({ buggy }) => {
  buggy.commit({ 'key.py': `token = "${TOKEN}"\n` });
  const report = await buggy.reviewers(['codex'], () => ({ ...reply([BUG]), stderr: `using ${TOKEN}` })).run();
  for (const id of [[], [report.run_id!.slice(0, 3)], [report.run_id!.toUpperCase()]])
    expect(await buggy.report(['show', ...id, '--format', 'json'])).toEqual(report);
  expect(buggy.calls).toHaveLength(1);
  expect(Object.values(buggy.contents(store(buggy))).join()).toMatch(/secret masked/);
  expect(Object.values(buggy.contents(store(buggy))).join()).not.toContain(TOKEN);
  for (const name of ['', ...readdirSync(store(buggy), { recursive: true, encoding: 'utf8' })])
    expect(statSync(join(store(buggy), name)).mode & 0o077, name).toBe(0);
  expect(await history(buggy)).toMatchObject({
    reviews: [
      {
        id: report.run_id,
        branch: 'feature',
        verdict: 'request_changes',
        findings: 1,
        calls: 1,
        usage: { input_tokens: 100 },
      },
    ],
  });
  expect((await buggy.cli(['history', '--format', 'text'])).stdout).toMatch(
    /\n\w{8} +\d{4}-\S+ \d\d:\d\d +feature +request_changes +1 +120 +-$/,
  );
});

test('--no-save, `save: false`, a dry run and the library store nothing', async ({ buggy }) => {
  buggy.reviewers(['codex']);
  expect(await buggy.run('--no-save')).not.toHaveProperty('run_id');
  await buggy.cli(['run', '--dry-run']);
  await review({ repoDir: buggy.repo, env: buggy.env });
  await buggy.userConfig('save: false').run();
  expect(existsSync(join(buggy.home, '.local'))).toBe(false);
  expect(await buggy.refusal(['show'])).toContain('no review of this repository is saved');
  await buggy.run('--save');
  await review({ repoDir: buggy.repo, env: buggy.env, save: true });
  expect(folders(buggy)).toHaveLength(2);
});

test('a state folder that cannot be written is a warning', async ({ buggy }) => {
  const report = await buggy
    .write({ '.local': 'a file' }, buggy.home)
    .reviewers(['codex'], () => reply([BUG]))
    .run();
  expect(report).toMatchObject({
    verdict: 'request_changes',
    warnings: [expect.stringMatching(/^the review was not saved: .*XDG_STATE_HOME/)],
  });
  expect(report).not.toHaveProperty('run_id');
});

test('each repository has its own history, which its worktrees share', async ({ buggy }) => {
  const { run_id = '' } = await buggy.reviewers(['codex']).run();
  const [other, worktree] = [join(buggy.root, 'other'), join(buggy.root, 'worktree')];
  buggy.git('clone', '-q', '.', other);
  buggy.git('worktree', 'add', '-q', worktree, 'main');
  await buggy.run('--repo-dir', other, '--base', 'origin/main');
  expect(await history(buggy, '--repo-dir', worktree)).toMatchObject({ reviews: [{ id: run_id }] });
  expect(await buggy.report(['show', run_id, '--format', 'json'], { cwd: other })).toMatchObject({ run_id });
  expect(await history(buggy, '--clear')).toEqual({ removed: 1 });
  expect([(await history(buggy)).reviews.length, (await history(buggy, '--all')).reviews.length]).toEqual([0, 1]);
  expect(await buggy.refusal(['show', run_id])).toContain('neither a file nor the id of a saved review');
});

test('show says when the code has moved on', async ({ buggy }) => {
  const warning = async () => (await buggy.cli(['show'])).stderr;
  await buggy.reviewers(['codex']).run();
  expect(await warning()).toBe('');
  buggy.write({ 'users.py': 'pass\n' });
  expect(await warning()).toMatch(/uncommitted work that it did not see/);
  buggy.commit();
  expect(await warning()).toMatch(/it saw feature at \w{8}, and you now have feature at/);

  buggy.write({ 'new.py': 'x = 1\n' }).git('add', '.');
  for (const target of ['staged', 'worktree']) {
    await buggy.run('--target', target);
    expect(await warning()).toBe('');
    buggy.write({ 'users.py': `${AFTER}# ${target}\n` });
    if (target === 'staged') buggy.git('add', '.');
    expect(await warning()).toMatch(/no longer what it saw/);
  }
});

test('--log has every brief and whole reply of a reviewer that failed, and what it opened', async ({ buggy }) => {
  const opened = JSON.stringify({ type: 'item.started', item: { type: 'command_execution', command: 'cat users.py' } });
  const rambling = `${'I wonder. '.repeat(500)}\n=== forged\n\x1b[2JTHE END`;
  await buggy
    .reviewers(['codex', 'grok'], ({ cli }) =>
      cli === 'grok' ? { text: rambling, stderr: 'a notice' } : { stdout: opened, exit: 1 },
    )
    .run();
  const { stdout } = await buggy.cli(['show', '--log', 'grok']);
  expect(
    stdout.match(/^===.*|THE END|a notice|\+ {4}return user or default|first reply could not be accepted/gm),
  ).toEqual([
    '=== grok, call 1 of 2',
    '+    return user or default',
    'THE END',
    'a notice',
    '=== grok, call 2 of 2',
    '+    return user or default',
    'first reply could not be accepted',
    'THE END',
    'a notice',
  ]);
  expect(stdout).not.toContain('\x1b');
  expect((await buggy.cli(['show', '--log', 'codex'])).stdout).toContain('--- what it opened or ran\n  cat users.py');
  expect(await buggy.refusal(['show', '--log', 'gemini'])).toContain('it has calls to codex, grok');
});

/** Signals a review once codex has answered, while grok has not. */
async function stopMidway(box: TestBox, signal: NodeJS.Signals, claim: string) {
  box.reviewers([], ({ cli }) => (cli === 'codex' ? reply([{ ...BUG, claim }]) : never()));
  const child = box.spawn(['run']);
  let progress = '';
  child.stderr.on('data', (text) => (progress += text));
  await vi.waitFor(() => expect(progress).toContain(`codex found: high: ${claim} (users.py:3)`), 60_000);
  child.kill(signal);
  await child;
  expect((await box.cli(['show', '--log', 'codex'])).stdout).toContain(claim);
  return box.cli(['show', '--format', 'json']);
}

test('after a kill or an interrupt, what a reviewer had said is kept, and no gate passes', async ({ buggy }) => {
  const earlier = await buggy.reviewers(['codex', 'grok']).run();
  const killed = await stopMidway(buggy, 'SIGKILL', 'Callers break');
  expect([JSON.parse(killed.stdout), killed.stderr]).toEqual([earlier, expect.stringContaining('was killed')]);
  expect([earlier.verdict, (await buggy.cli(['show', '--fail-on', 'high'])).exitCode]).toEqual(['approve', 3]);
  expect(JSON.parse((await stopMidway(buggy, 'SIGINT', BUG.claim)).stdout)).toMatchObject({
    gaps: [expect.stringContaining('interrupted')],
    findings: [{ claim: BUG.claim }],
  });
});

test('the oldest go beyond 100 reviews or 500 MB, and a damaged one hides no other', async ({ buggy }) => {
  await buggy.reviewers(['codex']).run();
  const [first = ''] = folders(buggy);
  for (let index = 100; index < 205; index++)
    cpSync(join(store(buggy), first), join(store(buggy), `2000${index}-aa`), { recursive: true });
  await buggy.run();
  expect([folders(buggy).length, folders(buggy)[0]]).toEqual([100, '2000107-aa']);
  truncateSync(join(store(buggy), '2000200-aa/diff.json'), 501e6);
  buggy.write({ '2000204-aa/summary.json': '{"vers' }, store(buggy));
  await buggy.run();
  const { stderr } = await buggy.cli(['history']);
  expect([folders(buggy).length, (await history(buggy)).reviews.length]).toEqual([7, 6]);
  expect(stderr).toContain('2000204-aa/summary.json is damaged');
});

test('--stats counts each finding once, with what became of it', async ({ buggy }) => {
  const nit = {
    severity: 'low',
    file: 'users.py',
    line: 2,
    quote: 'user = db.get(id)',
    claim: 'The name id hides a builtin',
  };
  buggy.reviewers(['codex', 'grok', 'claude'], ({ cli }) =>
    cli === 'grok' ? { exit: 1, stderr: 'Not signed in' } : reply(cli === 'codex' ? [BUG, nit] : [BUG]),
  );
  await buggy.run();
  await buggy.cli(['findings', 'dismiss', (await buggy.run()).findings[1]!.id, '--reason', 'no']);
  expect((await history(buggy, '--stats')).reviewers).toMatchObject([
    {
      name: 'claude',
      reviews: 2,
      raised: 1,
      alone: 0,
      dismissed: 0,
      failures: 0,
      calls: 2,
      usage: { output_tokens: 40 },
    },
    { name: 'codex', raised: 2, alone: 1, dismissed: 1, fixed: 0 },
    { name: 'grok', raised: 0, failures: 2, usage: null },
  ]);
});

test('a review that version 1 saved opens', async ({ box }) => {
  mkdirSync(store(box), { recursive: true });
  cpSync('test/fixtures/saved-review-v1', join(store(box), '1-a'), { recursive: true });
  const { id } = (await history(box, '--all')).reviews[0]!;
  expect((await box.cli(['show', id])).stdout).toContain(BUG.claim);
  expect((await box.cli(['show', id, '--log', 'codex'])).stdout).toContain('--- reply');
});

test('without an id, a gate passes only on a finished review of this branch as it is', async ({ buggy }) => {
  const gate = async (...flags: string[]) => (await buggy.cli(['show', '--fail-on', 'high', ...flags])).exitCode;
  const worktree = join(buggy.root, 'worktree');
  buggy.git('worktree', 'add', '-q', '-b', 'other', worktree);
  const { run_id = '' } = await buggy.reviewers(['codex']).run('--repo-dir', worktree);
  expect([await gate(), await gate(run_id), await gate('--repo-dir', worktree)]).toEqual([3, 0, 0]);
  expect(await buggy.refusal(['show'])).toContain('no review of this branch is saved');

  await buggy.run();
  await buggy.refusal(['run', '--max-calls', '1', '--panel', 'team']);
  buggy.write({ 'report.json': 'not tracked' });
  expect(await gate()).toBe(0);
  buggy.commit({ 'users.py': 'pass\n' });
  expect(await gate()).toBe(3);
  buggy.write({ 'other.diff': '--- /dev/null\n+++ b/x.py\n@@ -0,0 +1 @@\n+x = 1\n' }, buggy.root);
  for (const flags of [['--target', 'commit:HEAD~1'], ['users.py'], ['--target', `diff:${buggy.root}/other.diff`]]) {
    await buggy.run(...flags);
    expect(await gate()).toBe(3);
  }
});

test('a clean review of the last commit does not pass a gate that the whole branch failed', async ({ buggy }) => {
  const gate = async () => (await buggy.cli(['show', '--fail-on', 'high'])).exitCode;
  buggy.commit({ 'a.py': 'x\n' });
  buggy.reviewers(['codex'], ({ brief }) => reply(brief.includes('users.py') ? [BUG] : []));
  await buggy.run('--base', 'HEAD');
  expect(await gate()).toBe(3);
  await buggy.run('--target', 'commit:HEAD');
  expect(await gate()).toBe(0);
  await buggy.run();
  await buggy.run('--target', 'commit:HEAD');
  expect(await gate()).toBe(3);
  expect(await buggy.refusal(['show', '--target', 'pr:7', '--fail-on', 'high'])).toContain('--post');
});

test('two worktrees without a branch do not share their latest review', async ({ buggy }) => {
  const worktree = join(buggy.root, 'worktree');
  buggy.git('checkout', '-q', '--detach');
  buggy.git('worktree', 'add', '-q', '--detach', worktree);
  await buggy.reviewers(['codex']).run('--repo-dir', worktree);
  expect(await buggy.refusal(['show'])).toContain('no review of this branch is saved');
});
