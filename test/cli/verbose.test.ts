import { expect } from 'vitest';
import { createLogger } from '../../src/platform/log.ts';
import { TOKEN, test } from '../support/fixtures.ts';

test('--verbose logs the config files, each step and each child, and leaves stdout alone', async ({ buggy }) => {
  buggy.reviewers(['claude']).userConfig('verify: true').write({ '.adversarial-review.yaml': 'blind: true' });
  const { stdout, stderr } = await buggy.cli(['run', '--verbose']);
  expect(JSON.parse(stdout)).toMatchObject({ verdict: 'approve' });
  expect(Array.from(stderr.matchAll(/config: read \S+\/(\S+)/g), ([, name]) => name)).toEqual([
    'config.yaml',
    '.adversarial-review.yaml',
  ]);
  expect(Array.from(stderr.matchAll(/step: (.+) took \d+ ms/g), ([, name]) => name)).toEqual([
    'load the change',
    'prepare the workspace',
    'plan',
    'run the seats',
    'collect the findings',
    'recognise',
    'verify',
    'build the report',
    'save the review',
  ]);
  expect(stderr).toMatch(/start (claude #\d+): \S+ -p --output-format json[^]*end \1: exit 0 after \d+ ms/);
  expect(stderr).toMatch(/start git #\d+: .* diff-tree /);
});

test('every command takes it, on either side of its name, and so does the variable', async ({ buggy }) => {
  for (const args of [
    ['--verbose', 'findings', 'list'],
    ['findings', 'list', '--verbose'],
    ['init', '--verbose'],
  ]) {
    expect((await buggy.cli(args)).stderr).toContain('rev-parse');
  }
  expect((await buggy.cli(['findings', 'list'], { env: { ADVERSARIAL_REVIEW_VERBOSE: '1' } })).stderr).toContain(
    'rev-parse',
  );
  expect((await buggy.cli(['findings', 'list'])).stderr).toBe('');
});

test("the log holds no secret of the user's or of the change", async ({ buggy }) => {
  buggy.commit({ 'key.js': `token = "${TOKEN}"\n` });
  buggy
    .reviewers(['local', 'claude'])
    .userConfig('reviewers: [mine]\nnamed: {mine: {command: [local, --key, hunter2, -phunter2]}}');
  const args = ['fix', '--verbose', '--worker', 'claude', '--test', 'DB=hunter2 true', '--title', 'hunter2'];
  const { stderr } = await buggy.cli(args, { env: { ANTHROPIC_API_KEY: 'hunter2' } });
  expect(stderr).toMatch(/local --key '\[hidden\]' '\[hidden\]'/);
  for (const secret of ['hunter2', TOKEN]) expect(stderr).not.toContain(secret);

  const lines: string[] = [];
  (await createLogger((line) => lines.push(line))).line(`git fetch https://me:pw@host/r ${TOKEN}`);
  expect(lines).toEqual([expect.stringMatching(/https:\/\/\[secret masked\]@host\/r \[secret masked\]$/)]);
});

test('an unexpected error says how to get the log', async ({ box }) => {
  box.write({ '.claude/skills/adversarial-review/SKILL.md/a': '' }, box.home);
  const { exitCode, stderr } = await box.cli(['install', '--harness', 'claude']);
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/^[^\n]*EISDIR[^\n]*with --verbose[^\n]*$/)]);
});
