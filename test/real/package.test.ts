import { cpSync, mkdirSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { reply } from '../support/box.ts';
import { BUG, test } from '../support/fixtures.ts';

const CONSUMER = `import { mergeFindings, type Report, review } from 'adversarial-review';
const verdict: Promise<Report['verdict']> = review({ target: 'branch' }).then((report) => report.verdict);
// @ts-expect-error
mergeFindings([{ verdict }]);
`;

test('it installs from a git URL and from the tarball, and runs outside the checkout', { timeout: 600_000 }, async ({
  buggy,
}) => {
  const [source, user] = [join(buggy.root, 'source'), join(buggy.root, 'user')];
  const { stdout: files } = await execa(
    'git',
    ['ls-files', '--cached', '--others', '--exclude-standard', '--deduplicate'],
    { lines: true },
  );
  for (const file of files) cpSync(file, join(source, file));
  for (const args of [
    ['init', '-q'],
    ['add', '-A'],
    ['commit', '-qm', 'source'],
  ])
    buggy.git('-C', source, ...args);
  mkdirSync(user);
  buggy
    .write({ 'package.json': '{"type": "module"}', 'consumer.ts': CONSUMER }, user)
    .reviewers(['codex'], () => reply([BUG]));
  const npm = (cwd: string, ...args: string[]) => execa('npm', args, { cwd });

  // This is the tarball that npm makes when it installs from a git URL, so one build serves both.
  await npm(user, 'pack', `git+file://${source}`);
  const tarball = `./${readdirSync(user).find((name) => name.endsWith('.tgz'))}`;
  await npm(user, 'install', tarball, '@types/node@20');
  expect((await npm(user, 'exec', '--no', '--', 'adversarial-review', '--version')).stdout).toMatch(/^\d+\.\d+\.\d+$/);
  await execa(
    resolve('node_modules/.bin/tsc'),
    ['--noEmit', '--strict', '--module', 'nodenext', '--types', 'node', 'consumer.ts'],
    { cwd: user },
  );
  expect(
    (
      await execa(process.execPath, ['-p', "require('adversarial-review/schemas/report.schema.json').type"], {
        cwd: user,
      })
    ).stdout,
  ).toBe('object');

  await npm(user, 'install', '--global', '--prefix', user, tarball);
  expect(JSON.parse((await buggy.exec(join(user, 'bin/adversarial-review'), ['run'])).stdout)).toMatchObject({
    verdict: 'request_changes',
  });
});
