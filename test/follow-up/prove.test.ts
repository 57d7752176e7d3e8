// `findings prove`, and keeping its test.
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect } from 'vitest';
import { keepTest } from '../../src/follow-up/keep-test.ts';
import { BAD, GOOD, onLib, SHOWS_BUG, scriptProver } from '../checks/prove-support.ts';
import { FIX, isReview, rulingOnAll, runFix } from '../support/fix.ts';
import { test } from '../support/fixtures.ts';
import { addSandbox, needsSandbox } from '../support/sandbox.ts';

beforeEach(needsSandbox);

test('a low finding of a saved review is proved, and its test is kept and committed with the fix', async ({ box }) => {
  addSandbox(box).branch({ 'lib.sh': GOOD }, { 'lib.sh': BAD });
  const cases = [{ finding: onLib('the sign is lost', { severity: 'low' }), test: SHOWS_BUG }];
  const { id = '' } = (await scriptProver(box, cases).run()).findings[0] ?? {};
  box.commit({ 'lib.sh': GOOD });
  expect((await box.cli(['findings', 'prove', id])).stdout).toContain('reproduced: the test fails on this change');
  box.git('reset', '-q', '--hard', 'HEAD~1');
  expect((await box.report(['show', '--format', 'json'])).findings).toMatchObject([
    { proof: { result: 'reproduced' } },
  ]);
  expect(box.git('status', '--short')).toBe('');

  await box.cli(['findings', 'prove', id, '--keep']);
  expect([box.contents()[SHOWS_BUG.path], box.calls.length]).toEqual([SHOWS_BUG.content, 2]);
  box.write({ [SHOWS_BUG.path]: 'mine' });
  expect(await box.cli(['findings', 'prove', id, '--keep'])).toMatchObject({ exitCode: 2, stderr: /that file exists/ });
  expect(box.contents()[SHOWS_BUG.path]).toBe('mine');

  box.write({ [SHOWS_BUG.path]: null }).reviewers(['claude'], (call) => {
    if (isReview(call)) return rulingOnAll(call, 'fixed');
    box.write({ 'lib.sh': `${GOOD}# mended\n` }, join(call.cwd, 'checkout'));
    return { text: 'Done.' };
  });
  const { status, branch } = await runFix(box, ...FIX, '--only', id, '--keep-tests');
  expect([status, box.git('show', '--name-only', '--format=', branch)]).toEqual(['done', `lib.sh\n${SHOWS_BUG.path}`]);
});

test.for([
  '../a.sh',
  '.github/workflows/a.yml',
  '.git/hooks/pre-push',
  'node_modules/a/index.js',
  'tests/AGENTS.md',
  'out/a.sh',
])('no test is kept as %s', (path, { box }) => {
  mkdirSync(join(box.home, 'out'));
  symlinkSync(join(box.home, 'out'), join(box.repo, 'out'));
  const before = box.contents(box.root);
  expect(() => keepTest({ path, content: 'x' }, box.repo)).toThrow('the test was not kept');
  expect(box.contents(box.root)).toEqual(before);
});
