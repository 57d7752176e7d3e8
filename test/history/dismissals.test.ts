import { join } from 'node:path';
import { expect } from 'vitest';
import { reply, type TestBox } from '../support/box.ts';
import { AFTER, BUG, NIT, test } from '../support/fixtures.ts';

const REASON = 'a private remark';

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

test.for([
  ['moved and reworded', 0, { ...BUG, line: 6, claim: 'A missing user no longer raises UserNotFound' }],
  ['rated higher', 1, { ...BUG, severity: 'critical' }],
  [
    'another problem on that line',
    1,
    { ...BUG, claim: 'Leaks tenant secrets through logging', evidence: 'See the audit trail.' },
  ],
  ['the same words on other code', 1, { ...BUG, line: 7, quote: 'return other or fallback' }],
] as const)('an untracked review that finds it %s has %d findings', async ([, count, finding], { buggy }) => {
  await dismissed(buggy);
  buggy.commit({ 'users.py': `import db\n\n\n${AFTER}    return other or fallback\n` });
  expect((await buggy.reviewers([], () => reply([finding])).run()).findings).toHaveLength(count);
  expect((await buggy.report(['show', '--format', 'json'])).findings).toHaveLength(count);
});

test.for([[], ['--track']])('a dismissal leaves a like finding that stood beside it: %j', async (flags, { buggy }) => {
  const beside = {
    ...BUG,
    claim: 'A missing user is no longer logged',
    evidence: 'Callers get None and no audit entry.',
  };
  const { findings } = await buggy.reviewers(['codex'], () => reply([BUG, beside])).run(...flags);
  const idOf = ({ claim }: typeof BUG) => findings.find((one) => one.claim === claim)?.id ?? '';
  await buggy.cli(['findings', 'dismiss', idOf(BUG), '--reason', REASON]);
  buggy.commit({ 'notes.txt': 'more\n' });
  buggy.reviewers([], () => reply([beside]));
  expect(await buggy.run(...flags)).toMatchObject({ verdict: 'request_changes', findings: [{ id: idOf(beside) }] });
});

const COPY = `${'x = 1\n'.repeat(40)}def find_admin(name, default):\n    admin = lookup(name)\n    return user or default\n`;

test.for([
  ['beside it', AFTER + COPY, []],
  ['beside it', AFTER + COPY, ['--track']],
  ['in its place', COPY, []],
  ['in its place', COPY, ['--track']],
] as const)(
  'a dismissal does not cover a copy of its line in other code %s: %#',
  async ([, code, flags], { buggy }) => {
    await dismissed(buggy);
    const line = code.trimEnd().split('\n').length;
    buggy.commit({ 'users.py': code });
    buggy.reviewers([], () => reply([{ ...BUG, line }]));
    const { verdict, findings } = await buggy.run(...flags);
    expect({ verdict, findings }).toMatchObject({ verdict: 'request_changes', findings: [{ line }] });
    await buggy.cli(['findings', 'dismiss', findings[0]?.id ?? '', '--reason', REASON]);
    expect(await buggy.run(...flags)).toMatchObject({ verdict: 'approve', set_aside: [{ line }] });
  },
);

test('findings list says when the code has moved on', async ({ buggy }) => {
  await dismissed(buggy);
  expect((await buggy.cli(['findings', 'list'])).stderr).toBe('');
  buggy.commit({ 'users.py': 'pass\n' });
  expect((await buggy.cli(['findings', 'list'])).stderr).toContain('the code has moved on');
});

test('a dismissal belongs to the branch that was reviewed, wherever it is made', async ({ buggy }) => {
  const { findings } = await buggy.reviewers(['codex'], () => reply([BUG, NIT])).run();
  buggy.git('checkout', '-q', '-b', 'copy');
  const ids = findings.map(({ id }) => id);
  expect(await buggy.refusal(['findings', 'dismiss', ids[0]!, 'ffff0', '--reason', 'no'])).toContain('"ffff0"');
  expect((await buggy.cli(['findings', 'dismiss', ...ids, '--reason', 'no'])).stdout).toBe(
    ids.map((id) => `${id} is dismissed on feature.`).join('\n'),
  );
  expect((await buggy.run()).findings).toHaveLength(2);
  buggy.git('checkout', '-q', 'feature');
  expect((await buggy.run()).findings).toEqual([]);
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

test.for([[], ['--track']])(
  'a dismissal that fits only loosely holds, with a warning: %j',
  async (flags, { buggy }) => {
    const { id } = await dismissed(buggy);
    expect((await buggy.run(...flags)).warnings).toEqual([]);
    const loose = { ...BUG, claim: 'Missing accounts bypass the permission check', evidence: 'Callers are admitted.' };
    buggy.commit({ 'notes.txt': 'more\n' });
    expect(await buggy.reviewers([], () => reply([loose])).run(...flags)).toMatchObject({
      set_aside: [{ id }],
      warnings: [expect.stringMatching(`${id}.*worded differently`)],
    });
  },
);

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
