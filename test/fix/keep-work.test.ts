import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { reply, TestBox } from '../support/box.ts';
import { isReview, rulingOnAll, runFix } from '../support/fix.ts';
import { BEFORE, BUG, test } from '../support/fixtures.ts';

const FIX = ['fix', '--worker', 'claude'];

/** A worker that fixes the bug and adds lib/new.py, while a person does `meanwhile` in the run's worktree. */
function withPerson(box: TestBox, meanwhile: (git: (...args: string[]) => string, worktree: string) => void) {
  return box.reviewers(['codex', 'claude'], (call) => {
    if (isReview(call)) return call.brief.includes('# fixed') ? rulingOnAll(call, 'fixed') : reply([BUG]);
    const worktree = box.git('worktree', 'list', '--porcelain').match(/(?<=^worktree ).*/gm)?.[1] ?? '';
    meanwhile((...args) => box.git('-C', worktree, ...args), worktree);
    box.write({ 'users.py': `${BEFORE}# fixed\n`, 'lib/new.py': 'theirs\n' }, join(call.cwd, 'checkout'));
    return { text: 'done' };
  });
}

const keptRefs = (box: TestBox) =>
  box.git('for-each-ref', '--format=%(refname)', 'refs/adversarial-review/kept').split('\n');

test('commits on any HEAD, staged and unstaged edits, and a file in the way are all kept', async ({ buggy }) => {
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
    buggy.write({ 'users.py': 'EDITED\n', lib: 'IN THE WAY\n', 'notes.txt': 'UNTRACKED\n' }, worktree);
  });
  const run = await runFix(buggy, ...FIX);
  const refs = keptRefs(buggy);
  const history = buggy.git('log', '-p', ...refs);
  for (const text of ['ON THE BRANCH', 'DETACHED', 'STAGED', 'EDITED', 'IN THE WAY'])
    expect(history).toContain(`+${text}`);
  for (const ref of refs) expect([run.stderr, run.notes.join()]).toEqual(Array(2).fill(expect.stringContaining(ref)));
  expect([run.status, readFileSync(join(run.worktree, 'notes.txt'), 'utf8')]).toEqual(['done', 'UNTRACKED\n']);
});

test('a run that nobody touches keeps nothing', async ({ buggy }) => {
  expect(
    await runFix(
      withPerson(buggy, () => {}),
      ...FIX,
    ),
  ).toMatchObject({ status: 'done', notes: [] });
  expect(keptRefs(buggy)).toEqual(['']);
});

test('a hand edit after Ctrl-C is kept', async ({ buggy }) => {
  const running = buggy.spawn(FIX);
  let interrupted = false;
  withPerson(buggy, (_git, worktree) => {
    if (!interrupted) running.kill('SIGINT');
    if (!interrupted) buggy.write({ 'users.py': 'EDITED\n' }, worktree);
    interrupted = true;
  });
  const id = /run (\w+),/.exec((await running).stderr)?.[1] ?? '';
  const { exitCode, stderr } = await buggy.cli(['resume', id]);

  expect([exitCode, stderr]).toEqual([0, expect.stringContaining('kept in refs/')]);
  expect(buggy.git('show', `${keptRefs(buggy)[0]}:users.py`)).toBe('EDITED');
});

test('git is never run in a folder that has stopped being our worktree', async ({ buggy }) => {
  buggy.env.XDG_STATE_HOME = join(buggy.repo, '.state');
  withPerson(buggy, () => {}).write({ 'users.py': 'MY EDIT\n' });
  const { exitCode, stderr } = await buggy.cli([...FIX, '--setup', 'node -e "fs.rmSync(\'.git\')"']);
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/no longer the worktree.*git worktree repair/)]);
  expect([buggy.git('branch', '--show-current'), buggy.contents()['users.py']]).toEqual(['feature', 'MY EDIT\n']);

  buggy.git('worktree', 'repair');
  expect(await runFix(buggy, 'resume', /run (\w+),/.exec(stderr)?.[1] ?? '')).toMatchObject({ status: 'done' });
});

test('a commit in a worktree whose folder was deleted is kept', async ({ buggy }) => {
  let once = true;
  withPerson(buggy, (git, worktree) => {
    if (!once) return;
    once = false;
    git('checkout', '-q', '--detach');
    git('commit', '-q', '--allow-empty', '-m', 'MINE');
    rmSync(worktree, { recursive: true });
  });
  const { id } = await runFix(buggy, ...FIX);
  expect(await runFix(buggy, 'resume', id)).toMatchObject({ status: 'done' });
  expect(buggy.git('log', '-1', '--format=%s', ...keptRefs(buggy))).toBe('MINE');
});

test('a serious finding whose code cannot be found stops for a person', async ({ buggy }) => {
  buggy.reviewers(['codex', 'claude'], () =>
    reply([{ ...BUG, severity: 'critical', file: 'nope.py', quote: 'eval(body)' }]),
  );
  expect(await runFix(buggy, ...FIX)).toMatchObject({ exitCode: 4, gate: 'not_found' });
});

test('an edit that git is told to ignore survives', async ({ buggy }) => {
  buggy.commit({ 'local.py': 'x\n' });
  withPerson(buggy, (git, worktree) => {
    git('update-index', '--assume-unchanged', 'local.py');
    buggy.write({ 'local.py': 'MINE\n', 'users.py': 'EDITED\n' }, worktree);
  });
  const { status, worktree } = await runFix(buggy, ...FIX);
  expect([status, readFileSync(join(worktree, 'local.py'), 'utf8')]).toEqual(['done', 'MINE\n']);
});

test('another repository that is in the way is refused', async ({ buggy }) => {
  let file = '';
  withPerson(buggy, (git, worktree) => {
    git('init', '-q', 'lib');
    buggy.write({ [file = join(worktree, 'lib/new.py')]: 'MINE\n' });
  });
  const { exitCode, stderr } = await buggy.cli(FIX);
  expect([exitCode, stderr, readFileSync(file, 'utf8')]).toEqual([
    2,
    expect.stringContaining('another repository'),
    'MINE\n',
  ]);
});
