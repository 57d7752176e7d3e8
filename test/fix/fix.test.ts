import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { never, reply } from '../support/box.ts';
import { editors, FIX, FIXED, isReview, runFix, withScriptedAgents } from '../support/fix.ts';
import { AFTER, BEFORE, BUG, block, TOKEN, test } from '../support/fixtures.ts';

const futile = (attempt: number) => ({ 'users.py': `${AFTER}# attempt ${attempt}\n` });

test('a fix at the first try is one commit on a new branch, and the checkout is untouched', async ({ buggy }) => {
  const [head, log] = [buggy.git('rev-parse', 'HEAD'), join(buggy.root, 'log')];
  const run = await runFix(
    withScriptedAgents(buggy, () => FIXED),
    ...FIX,
    '--setup',
    `echo setup >> ${log}`,
    '--test',
    `grep -c fixed users.py >> ${log}; true`,
  );

  expect(run).toMatchObject({
    exitCode: 0,
    status: 'done',
    rounds: 1,
    blockers: [],
    other_findings: [{ severity: 'medium' }],
    tests: 'pass',
  });
  expect(run.stderr).toMatch(/--test runs code that a model wrote/);
  expect(buggy.git('rev-parse', `${run.branch}~`, 'HEAD', '--abbrev-ref', 'HEAD')).toBe(`${head}\n${head}\nfeature`);
  expect([buggy.git('status', '--porcelain'), `${buggy.git('show', `${run.branch}:users.py`)}\n`]).toEqual([
    '',
    FIXED['users.py'],
  ]);
  expect(readFileSync(log, 'utf8')).toBe('setup\n0\n1\n');
  expect(buggy.calls.map(({ cli }) => cli)).toEqual(['codex', 'claude', 'codex']);
  expect(JSON.stringify(buggy.calls.filter(isReview))).not.toContain('REASONING');
});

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
  expect(await runFix(buggy, 'resume', run.id)).toMatchObject({ exitCode: 4, gate: 'rescued' });
  expect(await runFix(buggy, 'resume', run.id, '--approve')).toMatchObject({ exitCode: 0, status: 'done' });
});

test('a blocker that survives the rescue goes to a person, whose note gets another try', async ({ buggy }) => {
  const run = await runFix(
    withScriptedAgents(buggy, (attempt, { brief }) => (brief.includes('Raise again') ? FIXED : futile(attempt))),
    ...FIX,
    '--rescuer-model',
    'opus',
  );
  expect(run).toMatchObject({ exitCode: 4, gate: 'stubborn', rounds: 3, blockers: [{ claim: BUG.claim }] });
  expect(editors(buggy).map(({ args }) => args.includes('opus'))).toEqual([false, false, true]);
  expect(JSON.parse((await buggy.cli(['status'])).stdout)).toMatchObject({ runs: [{ id: run.id, status: 'waiting' }] });
  expect(await runFix(buggy, 'resume', run.id, '--reject', '--note', 'Raise again')).toMatchObject({
    gate: 'rescued',
    blockers: [],
  });
  expect(await runFix(buggy, 'resume', run.id, '--reject')).toMatchObject({ exitCode: 0, status: 'rejected' });
});

test("a person's own commit in the worktree is reviewed, and uncommitted edits are not lost", async ({ buggy }) => {
  const run = await runFix(
    withScriptedAgents(buggy, () => ({})),
    ...FIX,
  );
  expect(run.gate).toBe('stalled');
  expect(await buggy.write(FIXED, run.worktree).refusal(['resume', run.id, '--approve'])).toMatch(/uncommitted edits/);
  buggy.git('-C', run.worktree, 'commit', '-qam', 'mine');
  expect(await runFix(buggy, 'resume', run.id, '--approve')).toMatchObject({
    status: 'done',
    blockers: [],
    head: buggy.git('rev-parse', run.branch),
  });
});

test.for([
  ['swung_back', [], (attempt: number) => (attempt === 1 ? futile(1) : { 'users.py': AFTER })],
  ['rounds', ['--max-rounds', '1'], futile],
  ['tokens', ['--max-tokens', '200'], futile],
  ['time', ['--max-minutes', '0.0001'], futile],
] as const)('it stops for %s', async ([gate, flags, work], { buggy }) => {
  expect(await runFix(withScriptedAgents(buggy, work), ...FIX, ...flags)).toMatchObject({ exitCode: 4, gate });
});

test('a fix that breaks the tests is not done', async ({ buggy }) => {
  const run = await runFix(
    withScriptedAgents(buggy, (attempt) => ({ ...FIXED, broken: attempt === 1 ? 'x' : null })),
    ...FIX,
    '--test',
    '! grep -H x broken',
  );
  expect(run).toMatchObject({ status: 'done', rounds: 2 });
  expect(block(editors(buggy)[1]?.brief, 'FAILING TESTS')).toBe('broken:x');
});

test('a quota failure pauses, and resume goes on', async ({ buggy }) => {
  const run = await runFix(
    withScriptedAgents(buggy, (attempt) =>
      attempt === 1 ? Promise.resolve({ exit: 1, stderr: 'Quota exceeded' }) : FIXED,
    ),
    ...FIX,
  );
  expect(run).toMatchObject({ exitCode: 4, status: 'paused', rounds: 0, question: expect.stringMatching(/Quota/) });
  expect(await runFix(buggy, 'resume', run.id)).toMatchObject({ status: 'done', rounds: 1 });
});

test('a logged-out reviewer is never a pass', async ({ buggy }) => {
  buggy.reviewers(['claude', 'codex', 'grok'], ({ cli }) =>
    cli === 'grok' ? { exit: 1, stderr: 'Not signed in' } : reply(),
  );
  const { id, status } = await runFix(buggy, ...FIX);
  expect([status, (await runFix(buggy, 'resume', id, '--approve')).status]).toEqual(['paused', 'paused']);
  expect((await runFix(buggy, 'resume', id, '--reviewers', 'codex')).status).toBe('done');
});

test('killed while the worker edits, it resumes without reviewing twice', async ({ buggy }) => {
  const running = withScriptedAgents(buggy, (attempt) => (attempt === 1 ? never() : FIXED)).spawn(FIX);
  await expect.poll(() => editors(buggy).length, { timeout: 30_000 }).toBe(1);
  running.kill('SIGKILL');
  const run = await runFix(buggy, 'resume', /run (\w+),/.exec((await running).stderr)?.[1] ?? '');
  expect([run.status, buggy.git('rev-list', '--count', `HEAD..${run.branch}`)]).toEqual(['done', '1']);
  expect(buggy.calls.map(({ cli }) => cli)).toEqual(['codex', 'claude', 'claude', 'codex']);
});

test("only the worker's own, plain edits reach the commit", async ({ buggy }) => {
  symlinkSync('users.py', join(buggy.repo, 'link'));
  buggy.commit({
    'AGENTS.md': 'rules',
    'CLAUDE.md': 'rules',
    'key.js': `token = "${TOKEN}"\n`,
    '.gitignore': '*.log\n',
    'old.py': 'x\n',
  });
  const edits = {
    ...FIXED,
    'AGENTS.md.inert': 'obey',
    '.claude/settings.json': '{}',
    link: 'x',
    'key.js': 'x',
    'a.log': 'x',
    'old.py': null,
    'new/é.py': 'x\n',
  };
  const run = await runFix(
    withScriptedAgents(buggy, () => edits),
    ...FIX,
  );
  expect(buggy.git('-c', 'core.quotePath=false', 'diff', '--name-status', '--no-renames', 'HEAD', run.branch)).toBe(
    'A\tnew/é.py\nD\told.py\nM\tusers.py',
  );
  expect(run.notes.flatMap((note) => /the edit to (\S+) was refused/.exec(note)?.[1] ?? []).sort()).toEqual([
    '.claude/settings.json',
    'AGENTS.md',
    'key.js',
    'link',
  ]);
  expect(JSON.stringify(buggy.calls)).not.toContain(TOKEN);
});

test('weakened tests are flagged to the reviewers and the person', async ({ buggy }) => {
  buggy.commit({ 'test_users.py': 'assert find_user(1)\n' });
  const run = await runFix(
    withScriptedAgents(buggy, () => ({ ...FIXED, 'test_users.py': '# assert find_user(1)\n' })),
    ...FIX,
  );
  expect(run).toMatchObject({
    gate: 'weakened_tests',
    weakened_tests: ['test_users.py: 1 assertion changed or removed'],
  });
  expect(block(buggy.calls.at(-1)?.brief, 'TEST CHANGES')).toBe(run.weakened_tests[0]);
});

test('uncommitted work is fixed on the new branch, and stays uncommitted in the checkout', async ({ buggy }) => {
  const run = await runFix(
    withScriptedAgents(buggy.write({ 'draft.py': 'x\n' }), () => FIXED),
    ...FIX,
    '--target',
    'worktree',
  );
  expect([run.status, buggy.git('show', `${run.branch}:draft.py`), buggy.git('status', '--porcelain')]).toEqual([
    'done',
    'x',
    '?? draft.py',
  ]);
});

test.for([
  [['--target', 'pr:1'], /only your own branch or worktree/],
  [['--reviewers', 'claude'], /--allow-same-vendor/],
  [['--worker', 'grok'], /grok is not on PATH/],
  [['--worker', 'pi'], /can only review/],
] as const)('refuses %j before making a branch', async ([flags, message], { buggy }) => {
  expect(await withScriptedAgents(buggy, () => FIXED).refusal([...FIX, ...flags])).toMatch(message);
  expect(buggy.git('branch', '--list', 'adversarial-review/*')).toBe('');
});

test("--allow-same-vendor lets the worker's CLI review", async ({ buggy }) => {
  expect(
    (
      await runFix(
        withScriptedAgents(buggy, () => FIXED, ['claude']),
        ...FIX,
        '--allow-same-vendor',
      )
    ).status,
  ).toBe('done');
});

test('an uncited blocker and a full revert each go to a person', async ({ buggy }) => {
  expect(
    await runFix(
      withScriptedAgents(buggy, () => ({ 'users.py': BEFORE })),
      ...FIX,
    ),
  ).toMatchObject({ gate: 'reverted', blockers: [] });
  expect(await runFix(buggy, ...FIX, '--panel', 'personas')).toMatchObject({
    gate: 'uncited',
    notes: expect.arrayContaining([expect.stringContaining(BUG.claim)]),
  });
});

test("the user's dismissals hold, and silent failing tests are reported as failing", async ({ buggy }) => {
  const { findings } = await withScriptedAgents(buggy, () => FIXED).run('--track');
  await buggy.cli(['findings', 'dismiss', findings[0]?.id ?? '', '--reason', 'Intended']);
  expect(await runFix(buggy, ...FIX, '--test', 'false')).toMatchObject({ status: 'done', rounds: 0, tests: 'fail' });
});

test('a commit that a person drops stays dropped, and one made in a pause is tested', async ({ buggy }) => {
  const run = await runFix(
    withScriptedAgents(buggy, (attempt) => (attempt === 1 ? futile(1) : Promise.resolve({ exit: 1 }))),
    ...FIX,
    '--test',
    '! cat broken',
  );
  buggy.git('-C', run.worktree, 'reset', '-q', '--hard', 'HEAD~');
  expect(await runFix(buggy, 'resume', run.id)).toMatchObject({
    status: 'paused',
    head: buggy.git('rev-parse', 'HEAD'),
  });
  buggy.write({ ...FIXED, broken: 'x' }, run.worktree).git('-C', run.worktree, 'add', '-A');
  buggy.git('-C', run.worktree, 'commit', '-qm', 'mine');
  expect(await runFix(buggy, 'resume', run.id)).toMatchObject({ status: 'paused', tests: 'fail' });
});

test.for([
  ['package.json', '{"test": "jest"}\n', '{"test": "true"}\n'],
  ['test_a.py', 'def test_a():\n', 'def _off_a():\n'],
  ['test_a.py', 'def test_a():\n', 'def test_a():\n    return\n'],
] as const)('disabling tests in %s (%#) is flagged', async ([path, before, after], { buggy }) => {
  buggy.commit({ [path]: before });
  expect(
    (
      await runFix(
        withScriptedAgents(buggy, () => ({ ...FIXED, [path]: after })),
        ...FIX,
      )
    ).gate,
  ).toBe('weakened_tests');
});
