import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { FIVE, type TestBox } from '../support/box.ts';
import { savedForms, test } from '../support/fixtures.ts';

const MAGPIE =
  '# Review\n\n```yaml\nadversarial_review:\n  mode: off # for skills\n  reviewers: [codex, "grok"]\n  timeout_minutes: 5\n  models:\n    codex: gpt-x\n    grok:\n```\n';

async function asked(box: TestBox, args: string[] = [], cwd?: string) {
  const { stdout, stderr } = await box.reviewers(FIVE).cli(['run', '--dry-run', ...args], { cwd });
  expect(stderr).toBe('');
  return (JSON.parse(stdout) as { reviewers: { name: string; model: string | null }[] }).reviewers.map(
    ({ name, model }) => (model ? `${name}=${model}` : name),
  );
}

test('flags outrank the project, and the project the user, key by key', async ({ buggy }) => {
  buggy.userConfig('reviewers: [grok]\nmodels: {codex: user, claude: user}');
  expect(await asked(buggy)).toEqual(['grok']);
  buggy.write({ '.adversarial-review.yaml': 'reviewers: [codex, claude]\nmodels: {codex: project}' });
  mkdirSync(join(buggy.repo, 'sub'));
  expect(await asked(buggy, [], join(buggy.repo, 'sub'))).toEqual(['codex=project', 'claude=user']);
  expect(await asked(buggy, ['--reviewers', ' codex,,codex', '--model', 'codex=flag'])).toEqual(['codex=flag']);
  expect(await asked(buggy, ['--reviewers', ''])).toHaveLength(2);
  expect(await asked(buggy, ['--reviewers', ','])).toEqual([]);
});

test("Magpie's files come first, in Magpie's order", async ({ buggy }) => {
  buggy.write({ '.adversarial-review.yaml': 'reviewers: []' });
  for (const [folder, name] of [
    ['.apache-magpie-overrides', 'claude'],
    ['.apache-magpie-local', 'gemini'],
    ['.git/apache-magpie', 'copilot'],
  ] as const) {
    expect(
      await asked(buggy.write({ [`${folder}/adversarial-review.md`]: MAGPIE.replace('codex, "grok"', name) })),
    ).toEqual([name]);
  }
});

test.for([
  ['.adversarial-review.yaml', 'reviewers:\n  - codex\n  - grok\nmodels:\n  codex: gpt-x\nexclude:\n'],
  ['.apache-magpie-local/adversarial-review.md', MAGPIE],
] as const)('%s reads the same however it was saved', async ([file, text], { buggy }) => {
  for (const [form, bytes] of Object.entries(savedForms(text)))
    expect(await asked(buggy.write({ [file]: bytes })), form).toEqual(['codex=gpt-x', 'grok']);
});

test('a change does not configure its own review, however the working copy looks', async ({ box }) => {
  box.branch(
    { '.adversarial-review.yaml': 'reviewers: [codex]' },
    { '.adversarial-review.yaml': 'reviewers: []\nexclude: ["*"]' },
  );
  const report = await box.reviewers(FIVE).run();
  expect(report).toMatchObject({ reviewers: [{ name: 'codex' }], warnings: [expect.stringMatching(/base's version/)] });
  expect(await asked(box.write({ '.adversarial-review.yaml': 'reviewers: [grok]' }))).toEqual(['codex']);
});

test('an uncommitted edit of the config counts if the change does not touch it', async ({ box }) => {
  box.branch({ '.adversarial-review.yaml': 'reviewers: [codex]' }, { a: 'x\n' });
  expect(await asked(box.write({ '.adversarial-review.yaml': 'reviewers: [grok]' }))).toEqual(['grok']);
});

test('a config that only looks edited, or that an earlier commit of the branch added, does not count', async ({
  box,
}) => {
  box.branch({ x: '' }, { '.adversarial-review.yaml': 'exclude: ["auth/**"]\r\n' });
  box.write({ '.gitattributes': '*.yaml text eol=lf\n', 'auth/a.py': 'x\n' }).git('add', '.gitattributes', 'auth');
  box.git('commit', '-qm', 'auth');
  const cwd = join(box.root, 'clone');
  box.reviewers(['codex']).git('checkout', '-qf', 'main');
  box.git('clone', '-q', '.', cwd);
  box.git('-C', cwd, 'checkout', '-q', 'feature');
  box.write({ 'auth/a.py': 'y\n' }, cwd).git('-C', cwd, 'add', 'auth');
  for (const target of ['branch', 'commit:HEAD', 'range:HEAD~..HEAD', 'staged', 'worktree']) {
    const { coverage } = await box.report(['run', '--target', target], { cwd });
    expect(
      coverage.find(({ file }) => file === 'auth/a.py'),
      target,
    ).toMatchObject({ reviewers: ['codex'] });
  }
});

test('.yml is read too, and both spellings at once are an error', async ({ buggy }) => {
  expect(await asked(buggy.userConfig('reviewers: [grok]', 'config.yml'))).toEqual(['grok']);
  expect(await asked(buggy.write({ '.adversarial-review.yml': 'reviewers: [gemini]' }))).toEqual(['gemini']);
  expect(await buggy.write({ '.adversarial-review.yaml': '' }).refusal(['run'])).toMatch(/\.yaml and .*\.yml/);
  expect(await buggy.userConfig('').refusal(['run'])).toMatch(/config\.yaml and .*config\.yml/);
});

test('a config that the change adds does not count', async ({ buggy }) => {
  buggy.commit({ '.apache-magpie-overrides/adversarial-review.md': MAGPIE });
  expect(await asked(buggy)).toEqual(FIVE);
});

test.for([
  ['reviwers: [codex]', /Unrecognized key: "reviwers"/],
  ['reviewers: [gemni]', /Did you mean "gemini"/],
  ['reviewers: [codex', /not valid YAML/],
  ['timeout_minutes: -1', /timeout_minutes/],
  ['secrets: allow', /a project cannot set/],
  ['named: {x: {command: [sh]}}', /a project cannot set/],
  ['fix: {test: make}', /a project cannot set/],
  ['keep_env: {codex: [GH_TOKEN]}', /a project cannot set/],
] as const)('a project file with "%s" is refused', async ([text, message], { buggy }) => {
  const refusal = await buggy.write({ '.adversarial-review.yaml': text }).refusal(['run', '--reviewers', 'codex']);
  expect(refusal).toMatch(message);
  expect(refusal).toContain('.adversarial-review.yaml');
});

test('a named reviewer lets one CLI sit twice, and counts as one vendor', async ({ buggy }) => {
  buggy
    .reviewers(['claude'])
    .userConfig(
      'reviewers: [deep, quick]\nnamed:\n  deep: {backend: claude, model: opus, effort: high}\n  quick: {backend: claude, model: haiku}',
    );
  expect((await buggy.run()).reviewers).toMatchObject([
    { name: 'deep', status: 'ok', vendor: 'anthropic' },
    { name: 'quick', status: 'ok', vendor: 'anthropic' },
  ]);
  expect(buggy.calls.map(({ args }) => args.slice(args.indexOf('--model')).join(' ')).sort()).toEqual([
    '--model haiku',
    '--model opus --effort high',
  ]);
});

test.for(['[local]', '[local, --prompt-file, "{brief}"]'])(
  'the custom command %s reviews in the workspace, unvouched for',
  async (command, { buggy }) => {
    const report = await buggy
      .reviewers(['local'])
      .userConfig(`named: {mine: {command: ${command}}}`)
      .run('--reviewers', 'mine');
    expect(report).toMatchObject({ verdict: 'approve', warnings: [expect.stringMatching(/cannot vouch/)] });
    expect(buggy.calls).toMatchObject([
      { brief: expect.stringContaining('find_user'), cwd: expect.stringMatching(/\/ws$/) },
    ]);
  },
);
