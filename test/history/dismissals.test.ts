import { readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { reply, type TestBox } from '../support/box.ts';
import { AFTER, BUG, NIT, test } from '../support/fixtures.ts';

const REASON = 'a private remark';

const listed = async (box: TestBox) =>
  (JSON.parse((await box.cli(['findings', 'list'])).stdout) as { findings: object[] }).findings;

async function dismissed(box: TestBox) {
  const file = join(box.root, 'report.json');
  await box.reviewers(['codex'], () => reply([BUG])).cli(['run', '--output', file]);
  const { findings, run_id = '' } = await box.report(['show', '--format', 'json']);
  const id = findings[0]!.id;
  expect((await box.cli(['findings', 'dismiss', id.slice(0, 4), '--reason', REASON])).stdout).toBe(
    `${id} is dismissed.`,
  );
  return { id, run_id, file };
}

test('a dismissal holds in every later command, and its reason is in nothing that is published', async ({ buggy }) => {
  const { id, run_id, file } = await dismissed(buggy);
  for (const command of [
    ['show'],
    ['show', run_id],
    ['show', file],
    ['merge', file],
    ['run'],
    ['run', '--no-save'],
    ['run', '--track'],
  ]) {
    expect(await buggy.report([...command, '--format', 'json', '--fail-on', 'low']), command.join(' ')).toMatchObject({
      verdict: 'approve',
      findings: [],
      set_aside: [{ id, why: 'dismissed' }],
    });
  }
  expect(JSON.parse((await buggy.cli(['show', '--format', 'compact'])).stdout)).toMatchObject({
    findings: [],
    dismissed: 1,
  });
  for (const format of ['markdown', 'sarif', 'compact', 'html', 'codequality']) {
    const { exitCode, stdout } = await buggy.cli(['show', '--format', format]);
    expect([exitCode, stdout.includes(REASON)], format).toEqual([0, false]);
  }
});

test('reopening brings the finding back, also in a review that was saved without it', async ({ buggy }) => {
  const { id } = await dismissed(buggy);
  await buggy.run();
  await buggy.cli(['findings', 'reopen', id]);
  expect(await buggy.report(['show', '--format', 'json'])).toMatchObject({
    verdict: 'request_changes',
    findings: [{ id }],
    set_aside: [],
  });
});

test('findings list says when the code has moved on', async ({ buggy }) => {
  await dismissed(buggy);
  expect((await buggy.cli(['findings', 'list'])).stderr).toBe('');
  buggy.commit({ 'users.py': 'pass\n' });
  expect((await buggy.cli(['findings', 'list'])).stderr).toContain('the code has moved on');
});

test('several ids are dismissed together or not at all, from any branch', async ({ buggy }) => {
  const { findings } = await buggy.reviewers(['codex'], () => reply([BUG, NIT])).run();
  buggy.git('checkout', '-q', '-b', 'stacked');
  const ids = findings.map(({ id }) => id);
  const before = buggy.contents(buggy.home);
  expect(await buggy.refusal(['findings', 'dismiss', ids[0]!, 'ffff0', '--reason', 'no'])).toContain('"ffff0"');
  expect(buggy.contents(buggy.home)).toEqual(before);
  const { stdout } = await buggy.cli(['findings', 'dismiss', ...ids, '--reason', 'no']);
  expect(stdout).toBe(ids.map((id) => `${id} is dismissed.`).join('\n'));
  expect((await buggy.run()).findings).toEqual([]);
});

test('a dismissal survives a renamed branch, a detached HEAD, a push from another branch and a move', async ({
  buggy,
}) => {
  const { id, run_id } = await dismissed(buggy);
  const holds = { findings: [], set_aside: [{ id }] };
  buggy.git('branch', '-m', 'renamed');
  expect(await listed(buggy)).toMatchObject([{ id, status: 'dismissed' }]);
  buggy.git('checkout', '-q', '--detach');
  expect(await buggy.run()).toMatchObject(holds);
  buggy.git('checkout', '-q', 'main');
  const range = ['--target', 'range:main..renamed'];
  expect(await buggy.run(...range)).toMatchObject(holds);

  const cwd = join(buggy.root, 'moved');
  renameSync(buggy.repo, cwd);
  expect(await buggy.report(['run', ...range], { cwd })).toMatchObject(holds);
  expect((await buggy.cli(['history'], { cwd })).stdout).toContain(run_id);
  expect(readdirSync(join(buggy.home, '.local/state/adversarial-review/ledgers'))).toHaveLength(1);
});

test("another clone's dismissals do not apply, but its findings can be dismissed by their id", async ({ buggy }) => {
  const { findings } = await buggy.reviewers(['codex'], () => reply([BUG])).run();
  const cwd = join(buggy.root, 'clone');
  buggy.git('clone', '-q', '.', cwd);
  const { stdout } = await buggy.cli(['findings', 'dismiss', findings[0]!.id, '--reason', 'no'], { cwd });
  expect(stdout).toBe(`${findings[0]!.id} is dismissed in ${buggy.repo}.`);
  expect((await buggy.report(['run', '--base', 'origin/main'], { cwd })).findings).toHaveLength(1);
  expect((await buggy.run()).findings).toEqual([]);
});

test('a dismissal that has lapsed says so in every format, and `show` agrees with `run`', async ({ buggy }) => {
  const { id } = await dismissed(buggy);
  buggy.commit({ 'users.py': AFTER.replace('db.get', 'cache.get') });
  expect(await listed(buggy)).toMatchObject([{ id, status: 'lapsed' }]);
  for (const command of [
    ['run'],
    ...['text', 'markdown', 'compact', 'sarif', 'html'].map((one) => ['show', '--format', one]),
  ]) {
    const { exitCode, stdout } = await buggy.cli([...command, '--fail-on', 'high'], { env: { COLUMNS: '120' } });
    expect([exitCode, stdout], command.join(' ')).toEqual([
      1,
      expect.stringMatching(/dismissed before as \w+, but its code has changed/),
    ]);
  }
  expect(await listed(buggy)).toMatchObject([{ id, status: 'open' }]);
});

test('a damaged ledger is a warning in a plain review, and is left alone', async ({ buggy }) => {
  await dismissed(buggy);
  const folder = join(buggy.home, '.local/state/adversarial-review/ledgers');
  const damaged = { [readdirSync(folder)[0]!]: '{"vers' };
  buggy.write(damaged, folder);
  expect(await buggy.run()).toMatchObject({
    verdict: 'request_changes',
    warnings: [expect.stringContaining('is damaged')],
  });
  expect(buggy.contents(folder)).toEqual(damaged);
});

test('--only and --min-severity choose what is shown, but neither the verdict nor the exit code', async ({ buggy }) => {
  const { findings } = await buggy.reviewers(['codex'], () => reply([BUG, NIT])).run();
  const only = ['show', '--only', findings[1]!.id.slice(0, 6)];
  expect(await buggy.report(['show', '--min-severity', 'high', '--format', 'json'])).toMatchObject({
    findings: [{ severity: 'high' }],
    left_out: 1,
  });
  const { exitCode, stdout } = await buggy.cli([...only, '--fail-on', 'high']);
  expect([exitCode, stdout.split('\n')[0], stdout.includes(BUG.claim)]).toEqual([
    1,
    'Changes requested: 1 low, 1 finding left out',
    false,
  ]);
  expect(await buggy.refusal(['show', '--only', 'zz'])).toContain('no finding "zz"');

  const file = join(buggy.root, 'chosen.json');
  await buggy.cli([...only, '--format', 'json', '--output', file]);
  for (const command of ['show', 'merge'])
    expect((await buggy.cli([command, file, '--fail-on', 'high'])).exitCode).toBe(3);
});

test('findings list keeps a finding after a failed review, or one of other paths, of the same change', async ({
  buggy,
}) => {
  buggy.commit({ 'notes.txt': 'more\n' });
  const { findings } = await buggy.reviewers(['codex'], () => reply([BUG])).run();
  await buggy.reviewers([], () => reply()).run('notes.txt');
  await buggy.reviewers([], () => ({ exit: 1 })).run();
  expect(JSON.parse((await buggy.cli(['findings', 'list'])).stdout)).toMatchObject({
    findings: [{ id: findings[0]?.id, status: 'open' }],
  });
});
