// test/fixtures/state-v1 is a state folder that a release with version 1 of the ledger wrote, with its repository.
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect } from 'vitest';
import { digest } from '../../src/platform/digest.ts';
import { reply, type TestBox } from '../support/box.ts';
import { isReview, rulingOnAll, runFix } from '../support/fix.ts';
import { test } from '../support/fixtures.ts';

const stateOf = (box: TestBox) => join(box.home, '.local/state/adversarial-review');

function restore(box: TestBox): TestBox {
  const { 'repository.fast-export': input, ...files } = box.contents(resolve('test/fixtures/state-v1'));
  execFileSync('git', ['fast-import', '--quiet'], { cwd: box.repo, env: box.env, input });
  box.git('checkout', '-qf', 'feature');
  for (const [name, stored] of Object.entries(files)) {
    const text = stored.replaceAll('/example', box.root);
    const path = name.startsWith('ledgers/')
      ? `ledgers/${digest([(JSON.parse(text) as { subject: string }).subject])}.json`
      : name;
    box.write({ [path]: Buffer.from(text, 'latin1') }, stateOf(box));
  }
  return box;
}

const INJECTION = { severity: 'high', file: 'tools.py', line: 10, claim: 'Shell injection through name' };
const LIMITS = { severity: 'high', file: 'limits.ini', line: null, claim: 'The limits are too generous' };

const listed = async (box: TestBox) =>
  (JSON.parse((await box.cli(['findings', 'list'])).stdout) as { findings: { id: string; status: string }[] }).findings
    .map(({ id, status }) => `${id} ${status}`)
    .sort();

const AS_IT_WAS = [
  '045d466e0c5c fixed',
  '7cd22df4051d dismissed',
  'db1832129c6f open',
  'e646b683bfce dismissed',
  'f9c85a3ce44b open',
];

test.for([true, false])(
  'an old dismissal holds on its code and claim, with its saved review: %s',
  async (isKept, { box }) => {
    restore(box).reviewers(['codex'], () => reply([INJECTION, LIMITS]));
    if (!isKept) rmSync(join(stateOf(box), 'reviews'), { recursive: true });
    const before = box.contents(stateOf(box));
    expect((await box.run()).set_aside.map(({ id }) => id).sort()).toEqual(['7cd22df4051d', 'e646b683bfce']);
    expect(await listed(box)).toEqual(AS_IT_WAS.filter((one) => isKept || !one.startsWith('db18')));
    expect(box.contents(stateOf(box))).toMatchObject(before);
  },
);

test('an old dismissal lapses when its guard is deleted, and an old fix can be undone', async ({ box }) => {
  const code = readFileSync(join(restore(box).repo, 'tools.py'), 'utf8');
  const original = `${box.git('show', 'feature~1:tools.py')}\n`;
  expect(original).not.toBe(code);
  box.commit({ 'tools.py': original.replace('raise ValueError(name)', 'pass'), 'limits.ini': 'other = 1\n' });
  const { findings } = await box.reviewers(['codex'], () => reply([INJECTION, LIMITS])).run('--track');
  expect(findings.map(({ id, dismissal }) => `${id} ${dismissal?.why ?? 'open'}`).sort()).toEqual(
    AS_IT_WAS.map((one) => one.replace('dismissed', 'lapsed').replace('fixed', 'open')),
  );
});

test('old reviews are listed, counted and shown with their dismissals, which can be reopened', async ({ box }) => {
  expect(await listed(restore(box))).toEqual(AS_IT_WAS);
  const setAside = async () =>
    (await box.report(['show', '9c87', '--format', 'json'])).set_aside.map(({ id }) => id).sort();
  expect(await setAside()).toEqual(['7cd22df4051d', 'e646b683bfce']);
  for (const flags of [[], ['--all']])
    expect((await box.cli(['history', '--stats', ...flags])).stdout).toMatch(/"fixed": 1,\s+"dismissed": 2/);
  await box.cli(['findings', 'reopen', '7cd2']);
  expect(await setAside()).toEqual(['e646b683bfce']);
});

test('a fix run that was waiting goes on to the end', async ({ box }) => {
  restore(box).git(
    'worktree',
    'add',
    '-q',
    join(stateOf(box), 'worktrees/f5187347'),
    'adversarial-review/fix-f5187347',
  );
  const waiting = { blockers: [{ id: 'f9c85a3ce44b' }], other_findings: [{ id: 'db1832129c6f' }] };
  expect(await runFix(box, 'status', 'f518')).toMatchObject({ gate: 'stalled', ...waiting });
  box.reviewers(['claude', 'codex'], (call) => {
    if (isReview(call)) return rulingOnAll(call, 'fixed');
    const file = join(call.cwd, 'checkout/tools.py');
    box.write({ [file]: readFileSync(file, 'utf8').replace(/ \/ len\((\w+)\)/, ' / max(1, len($1))') });
    return { text: 'Done.' };
  });
  const run = await runFix(box, 'resume', 'f518', '--reject', '--note', 'Try again');
  expect(run).toMatchObject({ status: 'done', fixed: waiting.blockers, other_findings: waiting.other_findings });
  box.git('merge', '-q', run.branch);
  expect(await listed(box)).toContain('f9c85a3ce44b fixed');
});
