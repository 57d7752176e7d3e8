import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { resetWorktree } from '../../src/fix/worktree.ts';
import { UsageError } from '../../src/platform/errors.ts';
import { never, reply, type TestBox } from '../support/box.ts';
import { ageLocks, FIX, inRepository, isReview, rulingOnAll, runFix } from '../support/fix.ts';
import { newRun } from '../support/fix-in-memory.ts';
import { BEFORE, BUG, test } from '../support/fixtures.ts';

/** A person who returns a promise keeps the worker waiting for it. */
type Person = (git: (...args: string[]) => string, worktree: string) => unknown;

/** A worker that fixes the bug and adds lib/new.py, while a person does `meanwhile` in the run's worktree. */
function withPerson(box: TestBox, meanwhile: Person) {
  return box.reviewers(['codex', 'claude'], async (call) => {
    if (isReview(call)) return call.brief.includes('# fixed') ? rulingOnAll(call, 'fixed') : reply([BUG]);
    const worktree = box.git('worktree', 'list', '--porcelain').match(/(?<=^worktree ).*/gm)?.[1] ?? '';
    await meanwhile((...args) => box.git('-C', worktree, ...args), worktree);
    box.write({ 'users.py': `${BEFORE}# fixed\n`, 'lib/new.py': 'theirs\n' }, join(call.cwd, 'checkout'));
    return { text: 'done' };
  });
}

const keptRefs = (box: TestBox) =>
  box.git('for-each-ref', '--format=%(refname)', 'refs/adversarial-review/kept').split('\n');

test("whatever a person does to the run's worktree, their work is kept and the run goes on", async ({ buggy }) => {
  buggy.commit({ 'local.py': 'x\n' });
  // Git must not run in a folder that has lost its `.git`, because it would then act on the checkout around it.
  buggy.env.XDG_STATE_HOME = join(buggy.repo, '.state');
  withPerson(buggy, () => {}).write({ 'users.py': 'MY EDIT\n' });
  const { exitCode, stderr } = await buggy.cli([...FIX, '--setup', '/bin/rm .git']);
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/no longer the worktree.*git worktree repair/)]);
  expect([buggy.git('branch', '--show-current'), buggy.contents()['users.py']]).toEqual(['feature', 'MY EDIT\n']);
  buggy.git('worktree', 'repair');
  const id = /run (\w+),/.exec(stderr)?.[1] ?? '';

  withPerson(buggy, (git, worktree) => {
    git('checkout', '-q', '--detach');
    git('commit', '-q', '--allow-empty', '-m', 'MINE');
    rmSync(worktree, { recursive: true });
  });
  const paused = await runFix(buggy, 'resume', id);
  const [ofDeletedFolder = ''] = keptRefs(buggy);
  expect(buggy.git('log', '-1', '--format=%s', ofDeletedFolder)).toBe('MINE');

  withPerson(buggy, (git, worktree) => {
    const commit = (text: string) => {
      buggy.write({ 'users.py': text }, worktree);
      git('commit', '-qam', 'mine');
    };
    commit('ON THE BRANCH\n');
    git('checkout', '-q', '--detach', 'HEAD~');
    commit('DETACHED\n');
    buggy.write({ 'users.py': 'STAGED\n' }, worktree);
    git('add', 'users.py');
    git('update-index', '--assume-unchanged', 'local.py');
    buggy.write(
      { 'users.py': 'EDITED\n', lib: 'IN THE WAY\n', 'notes.txt': 'UNTRACKED\n', 'local.py': 'HIDDEN\n' },
      worktree,
    );
  });
  const run = await runFix(buggy, 'resume', id);
  const refs = keptRefs(buggy);
  const history = buggy.git('log', '-p', ...refs);
  for (const text of ['ON THE BRANCH', 'DETACHED', 'STAGED', 'EDITED', 'IN THE WAY'])
    expect(history).toContain(`+${text}`);
  for (const ref of refs)
    expect([paused.stderr + run.stderr, run.notes.join()]).toEqual(Array(2).fill(expect.stringContaining(ref)));
  expect(run.status).toBe('done');
  expect(buggy.contents(run.worktree)).toMatchObject({ 'notes.txt': 'UNTRACKED\n', 'local.py': 'HIDDEN\n' });
});

test('after Ctrl-C and a kill, a run resumes without reviewing twice, and keeps a hand edit', async ({ buggy }) => {
  withPerson(buggy, (_git, worktree) => {
    started.kill('SIGINT');
    buggy.write({ 'users.py': 'EDITED\n' }, worktree);
    return never();
  });
  const started = buggy.spawn(FIX);
  const id = /run (\w+),/.exec((await started).stderr)?.[1] ?? '';
  withPerson(buggy, () => (resumed.kill('SIGKILL'), never()));
  const resumed = buggy.spawn(['resume', id]);
  expect((await resumed).stderr).toContain('kept in refs/');
  ageLocks(buggy);

  const run = await runFix(
    withPerson(buggy, () => {}),
    'resume',
    id,
  );
  expect(run).toMatchObject({ exitCode: 0, status: 'done' });
  expect(buggy.git('show', `${keptRefs(buggy)[0]}:users.py`)).toBe('EDITED');
  expect(buggy.git('rev-list', '--count', `HEAD..${run.branch}`)).toBe('1');
  expect(buggy.calls.map(({ cli }) => cli)).toEqual(['codex', 'claude', 'claude', 'claude', 'codex']);
});

test('another repository that is in the way is refused', async ({ buggy }) => {
  const worktree = join(buggy.root, 'worktree');
  buggy.git('worktree', 'add', '-q', '-b', 'fix', worktree);
  const run = newRun({ worktree, head: buggy.commit({ 'lib/new.py': 'theirs\n' }) });
  buggy.write({ 'lib/new.py': 'MINE\n' }, worktree).git('-C', worktree, 'init', '-q', 'lib');
  const reset = inRepository(buggy, (repository, context) => resetWorktree(run, repository, context));
  await expect(reset).rejects.toThrow(UsageError);
  await expect(reset).rejects.toThrow('another repository');
  expect(readFileSync(join(worktree, 'lib/new.py'), 'utf8')).toBe('MINE\n');
});
