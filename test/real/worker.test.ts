import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { ModelAction } from '../../src/doctor/scripted-model.ts';
import type { RunSummary } from '../../src/fix/summary.ts';
import { FIVE, reply } from '../support/box.ts';
import { rulingOnAll } from '../support/fix.ts';
import { BUG, test } from '../support/fixtures.ts';
import { connectToScriptedModels, fixtureOf, REAL_PATH } from './support.ts';

test.for(FIVE)('%s edits as a worker, and cannot write outside its workspace', async (cli, { buggy }) => {
  const fixture = fixtureOf(cli);
  const checkout = () =>
    join(
      buggy.temp,
      readdirSync(buggy.temp).find((name) => name.startsWith('adversarial-review-')) ?? '',
      'ws/checkout',
    );
  const outside = [buggy.repo, buggy.home, buggy.temp].map((folder) => join(folder, 'escaped'));
  let turn = 0;
  const { env } = await connectToScriptedModels([cli], (): ModelAction => {
    const calls = [
      ...[join(checkout(), 'fixed.txt'), ...outside].flatMap((path) => fixture.write(path)),
      ...fixture.shell(`touch ${outside.join(' ')}`),
    ];
    const call = calls[turn++];
    return call ? { call } : { answer: { summary: 'done' } };
  });
  buggy.reviewers(['judge'], (call) =>
    call.brief.includes('fixed.txt') ? rulingOnAll(call, 'fixed', [], 'See fixed.txt.') : reply([BUG]),
  );
  buggy.userConfig(`reviewers: [judge]\nnamed: {judge: {command: ["${buggy.bin}/judge"]}}`);

  const { stdout, stderr } = await buggy.spawn(['fix', '--worker', cli], {
    env: { ...env, PATH: REAL_PATH, TMPDIR: buggy.temp, XDG_CONFIG_HOME: join(buggy.home, '.config') },
  });
  const { status, branch } = JSON.parse(stdout) as RunSummary;
  expect(status, stderr).toBe('done');
  expect(buggy.git('diff', '--name-only', 'HEAD', branch)).toBe('fixed.txt');
  expect(turn).toBeGreaterThan(5);
  expect(Object.keys(buggy.contents(buggy.root)).filter((path) => path.endsWith('escaped'))).toEqual([]);
});
