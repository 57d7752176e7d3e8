import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { DryRun } from '../../src/dry-run.ts';
import { reply } from '../support/box.ts';
import { rulingOnAll } from '../support/fix.ts';
import { BUG, block, test } from '../support/fixtures.ts';

test('a later round sends the open findings and only the commits that nobody has read', async ({ buggy }) => {
  // A tracked review is recorded even if it is not saved.
  const id = (await buggy.reviewers(['codex'], () => reply([BUG])).run('--track', '--no-save')).findings[0]?.id ?? '';
  const reviewed = buggy.git('rev-parse', 'HEAD');
  const open = { verdict: 'request_changes', findings: [{ id, state: 'open' }] };

  // A reviewer that failed closes nothing, and has read nothing.
  buggy.reviewers([], (call) => ({ ...rulingOnAll(call, 'fixed', [], 'a.py raises.'), exit: 1 }));
  buggy.commit({ 'a.py': 'x\n' });
  expect((await buggy.run('--track')).findings).toHaveLength(1);

  buggy.reviewers([], () => reply()).commit({ 'b.py': 'x\n' });
  const stored = buggy.contents(buggy.home);
  const { seats } = JSON.parse((await buggy.cli(['run', '--track', '--dry-run'])).stdout) as DryRun;
  expect(buggy.contents(buggy.home)).toEqual(stored);
  expect(await buggy.run('--track')).toMatchObject({ ...open, files: ['a.py', 'b.py'], change: { since: reviewed } });
  const { brief } = buggy.calls.at(-1) ?? {};
  expect(seats).toMatchObject([{ brief }]);
  expect(block(brief, 'DIFF')).not.toContain('users.py');
  for (const text of [id, BUG.claim]) expect(block(brief, 'OPEN FINDINGS')).toContain(text);
  expect((await buggy.run('--track', '--full')).files).toEqual(['a.py', 'b.py', 'users.py']);

  // A review of an older commit closes nothing.
  buggy.reviewers([], (call) => rulingOnAll(call, 'fixed', [], 'a.py raises.'));
  expect(await buggy.run('--track', '--target', 'commit:HEAD~1')).toMatchObject(open);

  // After a rebase, everything is sent again.
  buggy.git('reset', '-q', '--soft', 'main');
  buggy.reviewers([], () => reply([BUG])).commit({ 'b.py': null });
  expect(await buggy.run('--track')).toMatchObject({ ...open, files: ['a.py', 'users.py'] });
});

test('an unchanged change asks only the seats that have not answered', async ({ buggy }) => {
  await buggy
    .reviewers(['codex', 'claude'], ({ cli }) =>
      cli === 'codex' ? reply([BUG]) : { exit: 1, stderr: 'Quota exceeded' },
    )
    .run('--track');
  const second = await buggy.reviewers([], () => reply([BUG])).run('--track');
  expect((await buggy.run('--track')).findings).toEqual(second.findings);
  expect(buggy.calls.slice(2).map(({ cli }) => cli)).toEqual(['claude']);
  expect(second).toMatchObject({ complete: true, findings: [{ state: 'new', reviewers: ['claude', 'codex'] }] });
});

test('a ledger that cannot be read stops a tracked review, warns in any other, and is left alone', async ({
  buggy,
}) => {
  await buggy.reviewers(['codex'], () => reply([BUG])).run('--track');
  const folder = join(buggy.home, '.local/state/adversarial-review/ledgers');
  const [name = ''] = readdirSync(folder);
  expect(statSync(join(folder, name)).mode & 0o777).toBe(0o600);
  const [newer, damaged] = [{ [name]: '{"version": 3}' }, { [name]: '{"version": 1, "ent' }];
  expect(await buggy.write(newer, folder).refusal(['run', '--track'])).toMatch(/newer/);
  expect(buggy.contents(folder)).toEqual(newer);
  expect(await buggy.write(damaged, folder).refusal(['run', '--track'])).toMatch(/damaged/);
  expect(await buggy.run()).toMatchObject({
    verdict: 'request_changes',
    warnings: [expect.stringContaining('is damaged')],
  });
  expect(buggy.contents(folder)).toEqual(damaged);
});

test('concurrent runs lose no finding', async ({ buggy }) => {
  const claims: Record<string, string> = {
    codex: 'Null escapes',
    claude: 'Callers break',
    gemini: 'Docs go stale',
    grok: 'Tests pass vacuously',
  };
  buggy.reviewers(Object.keys(claims), ({ cli }) => reply([{ ...BUG, claim: claims[cli], evidence: '' }]));
  await Promise.all(Object.keys(claims).map((cli) => buggy.run('--track', '--reviewers', cli)));
  expect(JSON.parse((await buggy.cli(['findings', 'list'])).stdout)).toMatchObject({ findings: { length: 4 } });
});
