import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { TestBox } from '../support/box.ts';
import { isReview, rulingOnAll, runFix } from '../support/fix.ts';
import { block, test } from '../support/fixtures.ts';

const BUILD = ['build', '--task', 'task.md', '--worker', 'claude', '--test', 'sh test.sh'];

function withScriptedAgents(box: TestBox): TestBox {
  box.commit({
    'test.sh': 'true\n',
    'task.md': '# Add a greeting\n',
    '.adversarial-review.yaml': 'tiers: {guarded: {models: {codex: big}}}',
  });
  box.git('init', '-q', '--bare', '../remote');
  box.git('remote', 'add', 'origin', join(box.root, 'remote'));
  box.executable('gh', `echo "$@" >> '${box.root}/gh.log'; echo https://github.example/o/r/pull/7`);
  return box.reviewers(['claude', 'codex'], (call) => {
    const { brief, cwd } = call;
    if (isReview(call))
      return rulingOnAll(
        call,
        'fixed',
        block(brief, 'DIFF')?.includes('eval') ? [{ severity: 'high', claim: 'The plan uses eval' }] : [],
      );
    if (brief.includes('You are writing the tests'))
      box.write({ 'test.sh': 'grep hello auth.py\n' }, join(cwd, 'checkout'));
    if (brief.includes('You are implementing')) box.write({ 'auth.py': 'hello\n' }, join(cwd, 'checkout'));
    return { text: JSON.stringify({ summary: brief.includes('No eval') ? 'Greet in auth.py.' : 'Use eval.' }) };
  });
}

test('a blocked plan, a new one, approval, failing tests, implementation, review, and a draft only when a person says so', async ({
  box,
}) => {
  const { id, branch, gate } = await runFix(withScriptedAgents(box), ...BUILD);
  expect(gate).toBe('plan_blocked');
  const planned = await runFix(box, 'resume', id, '--reject', '--note', 'No eval');
  expect(planned).toMatchObject({ exitCode: 4, gate: 'plan', plan: 'Greet in auth.py.' });
  expect(box.calls[0]?.args).toContain('Read,Grep,Glob');

  expect(await runFix(box, 'resume', id, '--approve')).toMatchObject({ exitCode: 4, gate: 'publish', tests: 'pass' });
  expect(box.git('log', '--format=%s', `main..${branch}`)).toBe('Implement the task (round 1)\nAdd tests for the task');
  const { brief, args } = box.calls.at(-1) ?? {};
  expect([block(brief, 'TASK'), brief?.includes('security checklist'), args?.includes('big')]).toEqual([
    '# Add a greeting',
    true,
    true,
  ]);
  expect([box.git('ls-remote', 'origin'), existsSync(join(box.root, 'gh.log'))]).toEqual(['', false]);

  expect(await runFix(box, 'resume', id, '--approve')).toMatchObject({
    exitCode: 0,
    status: 'done',
    pull_request: 'https://github.example/o/r/pull/7',
  });
  await runFix(box, 'resume', id, '--approve');
  expect(box.git('ls-remote', 'origin')).toContain(branch);
  expect(readFileSync(join(box.root, 'gh.log'), 'utf8')).toBe(
    `pr create --draft --head ${branch} --base main --title=Add a greeting --body-file -\n`,
  );
});

test('it needs a test command', async ({ box }) => {
  expect(await withScriptedAgents(box).refusal(BUILD.slice(0, -2))).toMatch(/needs --test/);
});
