import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { Config } from '../../schemas/config.ts';
import { readProjectConfig } from '../../src/change/project-config.ts';
import { readUserConfig } from '../../src/config/config-file.ts';
import { checkReviewerNames, mergeSettings } from '../../src/config/settings.ts';
import type { DryRun } from '../../src/dry-run.ts';
import { createScratchRepository } from '../../src/git/scratch.ts';
import { withContext } from '../../src/platform/context.ts';
import { FIVE, type TestBox } from '../support/box.ts';
import { savedForms, test } from '../support/fixtures.ts';
import { reviewPatch } from '../support/library.ts';

const MAGPIE =
  '# Review\n\n```yaml\nadversarial_review:\n  mode: off # for skills\n  reviewers: [codex, "grok"]\n  timeout_minutes: 5\n  models:\n    codex: gpt-x\n    grok:\n```\n';

const namesIn = ({ reviewers, models }: Config) =>
  reviewers?.map((name) => (models?.[name] ? `${name}=${models[name]}` : name));

/** The reviewers that the config files name, when the change touches none of those files. */
const asked = (box: TestBox) =>
  withContext({ env: box.env }, async (context) => {
    const sources = { folder: box.repo, repository: undefined, scratch: await createScratchRepository(context) };
    const user = await readUserConfig(context);
    const project = await readProjectConfig(box.repo, { commit: null, touchedPaths: new Set() }, sources, context.log);
    const files = [user, project.configFile].filter((file) => file !== undefined);
    checkReviewerNames(files, {});
    return namesIn(mergeSettings(files, {}));
  });

async function askedByCli(box: TestBox, args: string[], cwd?: string) {
  const { stdout, stderr } = await box.reviewers(FIVE).cli(['run', '--dry-run', ...args], { cwd });
  expect(stderr).toBe('');
  return (JSON.parse(stdout) as DryRun).reviewers.map(({ name, model }) => (model ? `${name}=${model}` : name));
}

test('flags outrank the project, and the project the user, key by key', async ({ buggy }) => {
  buggy.userConfig('reviewers: [grok]\nmodels: {codex: user, claude: user}');
  expect(await asked(buggy)).toEqual(['grok']);
  buggy.write({ '.adversarial-review.yaml': 'reviewers: [codex, claude]\nmodels: {codex: project}' });
  mkdirSync(join(buggy.repo, 'sub'));
  expect(await askedByCli(buggy, ['--reviewers', ''], join(buggy.repo, 'sub'))).toEqual([
    'codex=project',
    'claude=user',
  ]);
  expect(await askedByCli(buggy, ['--reviewers', ' codex,,codex', '--model', 'codex=flag'])).toEqual(['codex=flag']);
  expect(await askedByCli(buggy, ['--reviewers', ','])).toEqual([]);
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

test('.yml is read too, and both spellings at once are an error', async ({ buggy }) => {
  expect(await asked(buggy.userConfig('reviewers: [grok]', 'config.yml'))).toEqual(['grok']);
  expect(await asked(buggy.write({ '.adversarial-review.yml': 'reviewers: [gemini]' }))).toEqual(['gemini']);
  await expect(asked(buggy.write({ '.adversarial-review.yaml': '' }))).rejects.toThrow(/\.yaml and .*\.yml/);
  expect(await buggy.userConfig('').refusal(['run'])).toMatch(/config\.yaml and .*config\.yml/);
});

test.for([
  ['reviwers: [codex]', /Unrecognized key: "reviwers"/],
  ['reviewers: [gemni]', /Did you mean "gemini"/],
  ['reviewers: [codex', /not valid YAML/],
  ['timeout_minutes: -1', /timeout_minutes/],
  ['secrets: allow', /a project cannot set/],
] as const)('a project file with "%s" is refused', async ([text, message], { buggy }) => {
  const refusal = await buggy.write({ '.adversarial-review.yaml': text }).refusal(['run', '--reviewers', 'codex']);
  expect(refusal).toMatch(message);
  expect(refusal).toContain('.adversarial-review.yaml');
});

test('a named reviewer lets one CLI sit twice, and counts as one vendor', async ({ box }) => {
  box
    .reviewers(['claude'])
    .userConfig(
      'reviewers: [deep, quick]\nnamed:\n  deep: {backend: claude, model: opus, effort: high}\n  quick: {backend: claude, model: haiku}',
    );
  expect((await reviewPatch(box)).reviewers).toMatchObject([
    { name: 'deep', status: 'ok', vendor: 'anthropic' },
    { name: 'quick', status: 'ok', vendor: 'anthropic' },
  ]);
  expect(box.calls.map(({ args }) => args.slice(args.indexOf('--model')).join(' ')).sort()).toEqual([
    '--model haiku',
    '--model opus --effort high',
  ]);
});

test.for(['[local]', '[local, --prompt-file, "{brief}"]'])(
  'the custom command %s reviews in the workspace, unvouched for',
  async (command, { box }) => {
    box.reviewers(['local']).userConfig(`named: {mine: {command: ${command}}}`);
    const report = await reviewPatch(box, { reviewers: ['mine'] });
    expect(report).toMatchObject({ verdict: 'approve', warnings: [expect.stringMatching(/cannot vouch/)] });
    expect(box.calls).toMatchObject([
      { brief: expect.stringContaining('find_user'), cwd: expect.stringMatching(/\/ws$/) },
    ]);
  },
);
