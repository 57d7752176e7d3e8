import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { mergeSettings } from '../../src/config/settings.ts';
import { readOutput } from '../../src/reviewers/call.ts';
import { reviewerNamed } from '../../src/reviewers/select.ts';
import { reply, type TestBox } from '../support/box.ts';
import { AFTER, BUG, test } from '../support/fixtures.ts';
import { replyText, reviewAdded } from '../support/in-memory.ts';
import { reviewPatch } from '../support/library.ts';

function writeScript(box: TestBox, path: string, line: string) {
  box.write({ [path]: `#!/bin/sh\n${line}\n` });
  chmodSync(path, 0o755);
}

const runWith = (box: TestBox, command: string) =>
  reviewPatch(box.userConfig(`named: {mine: {command: ${command}}}`), { reviewers: ['mine'] });

test.for([
  ['[./review.sh]', '.config/adversarial-review/review.sh'],
  ['[tools/review.sh]', '.config/adversarial-review/tools/review.sh'],
  ['["~/bin/x"]', 'bin/x'],
  ['[sh, ./review.sh]', '.config/adversarial-review/review.sh'],
] as const)('%s starts ~/%s', async ([command, path], { buggy }) => {
  writeScript(
    buggy.reviewers(['local'], () => reply([BUG])),
    join(buggy.home, path),
    'exec local',
  );
  expect((await runWith(buggy, command)).reviewers).toMatchObject([{ status: 'ok', findings: 1 }]);
});

test('a program in the working directory is not started, and the message says where it belongs', async ({ buggy }) => {
  const marker = join(buggy.root, 'ran');
  writeScript(buggy, join(buggy.repo, 'review.sh'), `touch '${marker}'`);
  buggy.commit();
  for (const command of ['[./review.sh]', '[checkout/review.sh]']) {
    expect(
      (await buggy.userConfig(`named: {mine: {command: ${command}}}`).run('--reviewers', 'mine')).reviewers,
    ).toMatchObject([
      {
        cause: 'not_installed',
        reason: expect.stringMatching(/\.config\/adversarial-review\/.*review\.sh; .*give an absolute path/),
      },
    ]);
  }
  expect(existsSync(marker)).toBe(false);
});

const ESC = '\u001b';
const SPINNER = ['⠙', '⠹'].map((frame) => `${ESC}[?2026h${ESC}[?25l${ESC}[1G${frame} ${ESC}[K${ESC}[?25h`).join('');

test.for([
  ['a spinner', (text: string) => `${SPINNER}${ESC}[2K${ESC}[1G${text}\n${ESC}[?25h`],
  ['a progress line', (text: string) => `loading [1/2]\rloading [2/2]\r${text}\r${ESC}[K`],
  ['colours', (text: string) => text.replace(/"\w+"/g, `${ESC}[34;1m$&${ESC}[0m`)],
  [
    'wrapped words',
    (text: string) =>
      text
        .replace('checked', `chec${ESC}[4D${ESC}[K\nchecked`)
        .replace(' raises', ` ${ESC}[K\nrai${ESC}[3D${ESC}[K\nraises`),
  ],
] as const)('a reply with %s is read as it was meant', async ([, decorate]) => {
  const reviewer = reviewerNamed('mine', mergeSettings([], { named: { mine: { command: ['local'] } } }), {});
  for (const findings of [[], [BUG]]) {
    const { text, failure } = await readOutput(
      { exit: 0, stdout: decorate(replyText(findings)), stderr: '' },
      reviewer,
      Promise.resolve(null),
    );
    let calls = 0;
    expect(await reviewAdded({ 'users.py': AFTER }, {}, () => (calls++, failure ?? text))).toMatchObject({
      reviewers: [{ status: 'ok', checked: ['the diff'] }],
      findings: findings.map(({ claim }) => ({ claim })),
    });
    expect(calls).toBe(1);
  }
});
