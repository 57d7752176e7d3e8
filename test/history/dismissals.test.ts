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

test('a dismissal holds in every later command until it is reopened, and its reason is never published', async ({
  buggy,
}) => {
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
  expect((await buggy.cli(['show', '--format', 'text'])).stdout).toContain(REASON);

  // The last review was saved without the finding.
  await buggy.cli(['findings', 'reopen', id]);
  expect(await buggy.report(['show', '--format', 'json'])).toMatchObject({
    verdict: 'request_changes',
    findings: [{ id }],
    set_aside: [],
  });
  expect(await listed(buggy)).toMatchObject([{ id, status: 'open' }]);
  expect(await buggy.refusal(['findings', 'reopen', 'nope'])).toMatch(/no saved or tracked finding/);
  buggy.git('checkout', '-q', '-b', 'other');
  expect(await listed(buggy)).toEqual([]);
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

  const [cwd, unrelated] = [join(buggy.root, 'moved'), join(buggy.root, 'unrelated')];
  buggy.git('init', '-q', unrelated);
  buggy.write({ 'users.py': AFTER }, unrelated).git('-C', unrelated, 'commit', '-q', '--allow-empty', '-m', 'first');
  renameSync(buggy.repo, cwd);
  // A repository with the same code but other commits is not the one that moved.
  expect((await buggy.report(['run', '--target', 'worktree'], { cwd: unrelated })).set_aside).toEqual([]);
  expect(await buggy.report(['run', ...range], { cwd })).toMatchObject(holds);
  expect((await buggy.cli(['history'], { cwd })).stdout).toContain(run_id);
  expect(readdirSync(join(buggy.home, '.local/state/adversarial-review/ledgers'))).toHaveLength(2);
});

test('a dismissal that has lapsed says so in every format, and `show` agrees with `run`', async ({ buggy }) => {
  const { id } = await dismissed(buggy);
  expect((await buggy.cli(['findings', 'list'])).stderr).toBe('');
  buggy.commit({ 'users.py': AFTER.replace('db.get', 'cache.get') });
  expect((await buggy.cli(['findings', 'list'])).stderr).toContain('the code has moved on');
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
    'Changes requested: 1 low, 1 finding left out (1 high)',
    false,
  ]);
  expect(await buggy.refusal(['show', '--only', 'zz'])).toContain('no finding "zz"');

  const file = join(buggy.root, 'chosen.json');
  await buggy.cli([...only, '--format', 'json', '--output', file]);
  for (const command of ['show', 'merge'])
    expect((await buggy.cli([command, file, '--fail-on', 'high'])).exitCode).toBe(3);
});

test('several ids are dismissed together or not at all, from any branch or clone, but only in their own', async ({
  buggy,
}) => {
  const ids = (await buggy.reviewers(['codex'], () => reply([BUG, NIT])).run()).findings.map(({ id }) => id);
  const [bug = '', nit = ''] = ids;
  const dismiss = (...some: string[]) => ['findings', 'dismiss', ...some, '--reason', 'no'];
  const cwd = join(buggy.root, 'clone');
  buggy.git('clone', '-q', '.', cwd);
  buggy.git('checkout', '-q', '-b', 'stacked');
  const before = buggy.contents(buggy.home);
  expect(await buggy.refusal(dismiss(bug, 'ffff0'))).toContain('"ffff0"');
  expect(buggy.contents(buggy.home)).toEqual(before);
  expect((await buggy.cli(dismiss(...ids))).stdout).toBe(`${bug} is dismissed.\n${nit} is dismissed.`);

  await buggy.cli(['findings', 'reopen', bug]);
  expect((await buggy.cli(dismiss(bug), { cwd })).stdout).toBe(`${bug} is dismissed in ${buggy.repo}.`);
  expect((await buggy.report(['run', '--base', 'origin/main'], { cwd })).findings).toHaveLength(2);
  expect((await buggy.run()).findings).toEqual([]);
});
