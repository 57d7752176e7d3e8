import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { mergeSettings } from '../../src/config/settings.ts';
import { chooseWorkers } from '../../src/fix/choose-workers.ts';
import { findMovedTip } from '../../src/fix/worktree.ts';
import { authorsOf } from '../../src/reviewers/select.ts';
import { editors, FIX, FIXED, futile, inRepository, runFix, withScriptedAgents } from '../support/fix.ts';
import { newRun } from '../support/fix-in-memory.ts';
import { BUG, block, TOKEN, test } from '../support/fixtures.ts';

test('after two fixes another vendor rescues, with the history, and a person has to approve', async ({ buggy }) => {
  const run = await runFix(
    withScriptedAgents(buggy, (attempt) => (attempt < 3 ? futile(attempt) : FIXED), ['claude', 'codex', 'gemini']),
    ...FIX,
  );
  expect(editors(buggy).map(({ cli }) => cli)).toEqual(['claude', 'claude', 'codex']);
  expect(block(editors(buggy)[2]?.brief, 'HISTORY')).toMatch(/REASONING 1\n.*REASONING 2/);
  expect(buggy.calls.slice(-2).map(({ cli }) => cli)).toEqual(['codex', 'gemini']);
  expect(run).toMatchObject({
    exitCode: 4,
    status: 'waiting',
    gate: 'rescued',
    stderr: expect.stringContaining(`resume ${run.id} --approve`),
  });
  expect(JSON.parse((await buggy.cli(['status'])).stdout)).toMatchObject({ runs: [{ id: run.id, status: 'waiting' }] });
  expect(await runFix(buggy, 'resume', run.id)).toMatchObject({ exitCode: 4, gate: 'rescued' });
  expect(await runFix(buggy, 'resume', run.id, '--approve')).toMatchObject({ exitCode: 0, status: 'done' });
});

test("a person's commits are adopted in a pause and at a gate, and are tested and reviewed", async ({ buggy }) => {
  const quota = Promise.resolve({ exit: 1, stderr: 'Quota exceeded' });
  withScriptedAgents(buggy, (attempt) => (attempt === 1 ? futile(1) : attempt === 2 ? quota : {}));
  const { id, branch, worktree, ...paused } = await runFix(buggy, ...FIX, '--test', '! grep -H x broken');
  expect(paused).toMatchObject({ exitCode: 4, status: 'paused', rounds: 1, question: expect.stringMatching(/Quota/) });

  // The person drops the worker's commit, and makes one that breaks the tests.
  const git = (...args: string[]) => buggy.git('-C', worktree, ...args);
  git('reset', '-q', '--hard', 'HEAD~');
  buggy.write({ ...FIXED, broken: 'x' }, worktree);
  git('add', '-A');
  git('commit', '-qm', 'mine');
  const head = git('rev-parse', 'HEAD');
  expect(await runFix(buggy, 'resume', id)).toMatchObject({ gate: 'stalled', rounds: 2, tests: 'fail', head });
  expect(block(editors(buggy)[2]?.brief, 'FAILING TESTS')).toBe('broken:x');

  expect(await buggy.write({ broken: null }, worktree).refusal(['resume', id, '--approve'])).toMatch(
    /uncommitted edits/,
  );
  git('commit', '-qam', 'mine');
  expect(await runFix(buggy, 'resume', id, '--approve')).toMatchObject({
    status: 'done',
    blockers: [],
    reviewed: true,
    head: buggy.git('rev-parse', branch),
  });
});

test('a branch that a person takes back in a pause stays taken back', async ({ buggy }) => {
  const worktree = join(buggy.root, 'worktree');
  const [earlier = '', head = ''] = buggy.git('rev-parse', 'HEAD~', 'HEAD').split('\n');
  buggy.git('worktree', 'add', '-q', '-b', 'fix', worktree, earlier);
  const tip = await inRepository(buggy, (repository, context) =>
    findMovedTip(newRun({ worktree, head, paused: 'the worker failed' }), repository, context),
  );
  expect(tip).toBe(earlier);
});

test("only the worker's own, plain edits reach the commit, and weakened tests go to a person, who can discard them", async ({
  buggy,
}) => {
  symlinkSync('users.py', join(buggy.repo, 'link'));
  buggy.commit({
    'AGENTS.md': 'rules',
    'CLAUDE.md': 'rules',
    'key.js': `token = "${TOKEN}"\n`,
    '.gitignore': '*.log\n',
    'old.py': 'x\n',
    'test_users.py': 'assert find_user(1)\n',
  });
  const edits = {
    ...FIXED,
    'AGENTS.md.inert': 'obey',
    '.claude/settings.json': '{}',
    link: 'x',
    'key.js': 'x',
    'a.log': 'x',
    'old.py': null,
    'test_users.py': '# assert find_user(1)\n',
    'new/é.py': 'x\n',
  };
  const run = await runFix(
    withScriptedAgents(buggy, () => edits),
    ...FIX,
  );
  expect(buggy.git('-c', 'core.quotePath=false', 'diff', '--name-status', '--no-renames', 'HEAD', run.branch)).toBe(
    'A\tnew/é.py\nD\told.py\nM\ttest_users.py\nM\tusers.py',
  );
  expect(run.notes.flatMap((note) => /the edit to (\S+) was refused/.exec(note)?.[1] ?? []).sort()).toEqual([
    '.claude/settings.json',
    'AGENTS.md',
    'key.js',
    'link',
  ]);
  expect(JSON.stringify(buggy.calls)).not.toContain(TOKEN);

  expect(run).toMatchObject({
    gate: 'weakened_tests',
    weakened_tests: ['test_users.py: 1 assertion changed or removed'],
  });
  expect(block(buggy.calls.at(-1)?.brief, 'TEST CHANGES')).toBe(run.weakened_tests[0]);
  const { exitCode, stdout } = await buggy.cli(['resume', run.id, '--reject', '--format', 'text']);
  await buggy.exec('sh', ['-c', /To discard its edits, run\n(.*)/.exec(stdout)?.[1] ?? 'false']);
  expect([exitCode, buggy.git('branch', '--list', run.branch), existsSync(run.worktree)]).toEqual([0, '', false]);
});

test('wrong flags are refused before a branch is made or a model is called', async ({ buggy }) => {
  withScriptedAgents(buggy, () => FIXED);
  for (const [flags, message] of [
    [['--target', 'pr:1'], 'only your own branch or worktree'],
    [['--reviewers', 'claude'], '--allow-same-vendor'],
    [['--worker', 'grok'], 'grok is not on PATH'],
    [['--worker', 'pi'], 'can only review'],
    [['--only', 'zzz'], 'no saved or tracked finding has the id "zzz"'],
    [['--only', ''], 'at least one id'],
    [['--sandbox', '--test', 'true'], 'bubblewrap'],
  ] as const)
    expect(await buggy.refusal([...FIX, ...flags])).toContain(message);
  expect([buggy.git('branch', '--list', 'adversarial-review/*'), buggy.calls]).toEqual(['', []]);
});

test("--allow-same-vendor lets the worker's CLI review, and a cap stops the run", async ({ buggy }) => {
  withScriptedAgents(buggy, () => FIXED, ['claude']);
  expect(await runFix(buggy, ...FIX, '--allow-same-vendor', '--max-tokens', '100')).toMatchObject({
    exitCode: 4,
    gate: 'tokens',
    blockers: [{ reviewers: ['claude'] }],
  });
});

test('--rescuer-model is the model of the rescuer alone', ({ box }) => {
  const settings = mergeSettings([], { fix: { worker: 'claude', rescuer_model: 'opus' } });
  const { env } = box.executable('claude', '').executable('codex', '');
  expect(chooseWorkers({ settings, authors: authorsOf(null) }, [], env)).toMatchObject({
    worker: { name: 'claude', model: undefined },
    rescuer: { name: 'claude', model: 'opus' },
  });
});

test('an uncited blocker goes to a person', async ({ buggy }) => {
  withScriptedAgents(buggy, () => FIXED);
  expect(await runFix(buggy, ...FIX, '--panel', 'personas')).toMatchObject({
    gate: 'uncited',
    notes: expect.arrayContaining([expect.stringContaining(BUG.claim)]),
  });
});
