import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { reply } from '../support/box.ts';
import { BUG, block, test } from '../support/fixtures.ts';

const INSTALL = ['install', '--hook', 'pre-push'];

test('the hook reviews what is pushed, not what is checked out', async ({ buggy }) => {
  buggy.git('init', '-q', '--bare', '../remote');
  buggy.git('remote', 'add', 'origin', '../remote');
  buggy.installCli();
  buggy.reviewers(['codex'], ({ brief }) => reply(brief.includes(`+    ${BUG.quote}`) ? [BUG] : []));
  await buggy.cli(INSTALL);
  /** Whether the push went through, and the files of each review. */
  const push = async (...refs: string[]) => {
    const { exitCode } = await buggy.exec('git', ['push', 'origin', ...refs]);
    return [exitCode === 0, buggy.calls.splice(0).map(({ brief }) => block(brief, 'FILES')?.match(/^\S+ \(\w+/gm))];
  };

  expect(await push('main')).toEqual([true, [['users.py (added']]]);
  buggy.git('tag', '-am', 'release', 'v1', 'main');
  expect(await push('v1')).toEqual([true, []]);
  buggy.git('checkout', '-q', 'main');
  expect(await push('feature')).toEqual([false, [['users.py (modified']]]);
  expect(await push('--no-verify', 'feature')).toEqual([true, []]);
  buggy.git('checkout', '-q', 'feature');
  buggy.commit({ 'a.py': 'x\n' });
  expect(await push('feature', 'feature:copy', ':v1')).toEqual([true, [['a.py (added']]]);
});

test('install respects core.hooksPath, and can be repeated and undone', async ({ buggy }) => {
  buggy.git('config', 'core.hooksPath', 'tools/hooks');
  const file = join(buggy.repo, 'tools/hooks/pre-push');
  expect(await buggy.cli(INSTALL)).toMatchObject({
    stdout: `Wrote ${file}`,
    stderr: expect.stringContaining('not on PATH'),
  });
  expect((await buggy.cli(INSTALL)).stdout).toContain('already installed');
  await buggy.cli([...INSTALL, '--remove']);
  expect(existsSync(file)).toBe(false);
});

const REFS = 'refs/heads/a$(x) 1 refs/heads/a 0\nrefs/heads/b 2 refs/heads/b 0\n';
const IN_SHELL = '#!/bin/sh -e\n# caf\xe9\necho "theirs $1 ${0##*/}"; cat\n';
const WITH_MORE = `${IN_SHELL}adversarial-review pre-push > /dev/null && true\n`;
const IN_NODE =
  `#!${process.execPath}\n` + 'console.log("theirs", process.argv[2], "pre-push"); process.stdin.pipe(process.stdout)';

test.for([
  ['a shell script', IN_SHELL, IN_SHELL],
  ['another program', IN_NODE, IN_NODE],
  ['a script that runs more in our line', WITH_MORE, WITH_MORE],
  ['a script with our former line', IN_SHELL.replace('\n', '\nadversarial-review pre-push "$@" || exit\n'), IN_SHELL],
])(
  'install joins %s, which gets the same stdin and is restored by --remove',
  async ([, hook = '', restored], { box }) => {
    const file = join(box.repo, '.git/hooks/pre-push');
    writeFileSync(file, hook, { encoding: 'latin1', mode: 0o755 });
    await box.executable('adversarial-review', 'echo "ours $*"; cat; exit ${CODE:-0}').cli(INSTALL);
    const run = (input: string, env = {}) => box.exec(file, ['origin'], { input, env });
    expect(`${(await run(REFS)).stdout}\n`).toBe(`ours pre-push origin\n${REFS}theirs origin pre-push\n${REFS}`);
    expect((await run('')).stdout).toMatch(/theirs origin pre-push$/);
    expect(await run(REFS, { CODE: '1' })).toMatchObject({
      exitCode: 1,
      stdout: expect.not.stringContaining('theirs'),
    });
    await box.cli([...INSTALL, '--remove']);
    expect(box.contents(join(box.repo, '.git/hooks'))).toEqual({ 'pre-push': restored });
  },
);

test('a hook that is switched off stays off, and one that a manager writes is left alone', async ({ box }) => {
  const file = join(box.repo, '.git/hooks/pre-push');
  await box
    .write({ [file]: '#!/bin/sh\nexit 7\n' })
    .executable('adversarial-review', 'true')
    .cli(INSTALL);
  expect((await box.exec(file, [])).exitCode).toBe(0);
  expect(await box.write({ [file]: '#!/bin/sh\nlefthook run pre-push\n' }).refusal(INSTALL)).toContain(
    'lefthook writes',
  );
});

test('without any ref, the hook says that it reviewed nothing', async ({ buggy }) => {
  expect((await buggy.cli(['pre-push', 'origin'])).stderr).toMatch(/nothing was reviewed.*use_stdin/);
});
