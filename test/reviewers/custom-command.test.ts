import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { reply, type TestBox } from '../support/box.ts';
import { BUG, test } from '../support/fixtures.ts';

function writeScript(box: TestBox, path: string, line: string) {
  box.write({ [path]: `#!/bin/sh\n${line}\n` });
  chmodSync(path, 0o755);
}

const runWith = (box: TestBox, command: string) =>
  box.userConfig(`named: {mine: {command: ${command}}}`).run('--reviewers', 'mine');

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
    expect((await runWith(buggy, command)).reviewers).toMatchObject([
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
] as const)('a reply with %s is read as it was meant', async ([, decorate], { buggy }) => {
  for (const findings of [[], [BUG]]) {
    buggy.reviewers(['local'], () => ({ stdout: decorate(reply(findings).text ?? '') }));
    expect(await runWith(buggy, '[local]')).toMatchObject({
      reviewers: [{ status: 'ok', checked: ['the diff'] }],
      findings: findings.map(({ claim }) => ({ claim })),
    });
  }
  expect(buggy.calls).toHaveLength(2);
});
