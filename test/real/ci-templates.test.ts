import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import which from 'which';
import { parse, stringify } from 'yaml';
import { ACTION_FOLDER, action, prepareRunner, runAction } from '../forge/support/action.ts';
import { finds } from '../forge/support/findings.ts';
import { startGitLab } from '../forge/support/gitlab.ts';
import { reply } from '../support/box.ts';
import { BUG, test } from '../support/fixtures.ts';
import { startGitHub } from '../support/github.ts';
import pinned from './package.json' with { type: 'json' };

const WORKFLOWS = ['review-workflow.yml', 'review-workflow-forks.yml'];
const read = (name: string) => readFileSync(join('docs', name), 'utf8');

test('actionlint accepts the workflows, their use of the action, and the steps of the action', async ({ box }) => {
  cpSync(ACTION_FOLDER, join(box.repo, '.github/actions/review'), { recursive: true });
  for (const name of WORKFLOWS) {
    box.write({ [`.github/workflows/${name}`]: read(name).replace(/OWNER\/adversarial-review(\S+)@COMMIT/g, '.$1') });
  }
  // actionlint does not read the steps of an action, so they are also given to it as a workflow.
  const inputs = Object.fromEntries(Object.keys(action.inputs).map((name) => [name, { type: 'string' }]));
  const job = { 'runs-on': 'ubuntu-latest', steps: action.runs.steps };
  box.write({ '.github/workflows/steps.yml': stringify({ on: { workflow_call: { inputs } }, jobs: { job } }) });
  expect(await box.exec(which.sync('actionlint'), [])).toMatchObject({ stdout: '', stderr: '', exitCode: 0 });
});

test('the templates install the versions that are tested', async ({ box }) => {
  const [glab] =
    /\d+\.\d+\.\d+/.exec(
      (await box.exec(which.sync('glab'), ['--version'], { env: { GLAB_CHECK_UPDATE: 'false' } })).stdout,
    ) ?? [];
  expect(read('review-gitlab-ci.yml')).toContain(`GLAB_VERSION: ${glab}`);
  const texts = [...[...WORKFLOWS, 'review-gitlab-ci.yml'].map(read), JSON.stringify(action)].join('\n');
  const named = Array.from(texts.matchAll(/(@[\w-]+\/[\w-]+)@([\d.]+)/g), ([, name, version]) => [name, version]);
  expect(named).toHaveLength(6);
  expect(Object.entries(pinned.dependencies)).toEqual(expect.arrayContaining(named));
});

test('the action reviews, posts, writes the summary, and only then fails on a finding', async ({ buggy }) => {
  const github = await startGitHub(buggy.reviewers(['codex', 'claude'], () => reply([BUG])));
  const log = prepareRunner(buggy);
  expect(await runAction(buggy, github.page, { sarif: 'true', args: '--exclude *.md\n--blind' })).toMatchObject({
    step: 'Gate',
    exitCode: 1,
    summary: expect.stringContaining('Changes requested'),
    used: ['actions/setup-node', 'github/codeql-action/upload-sarif'],
  });
  expect(github.reviews).toMatchObject([{ comments: [{ body: expect.stringContaining('claude, codex') }] }]);
  expect(readFileSync(log, 'utf8')).toMatch(
    /npm ci[^]*--allow-scripts=@anthropic-ai\/claude-code.*@openai\/codex\S+ @anthropic-ai[^]*sudo sysctl/,
  );
  expect(action.runs.steps.find(({ uses }) => uses?.includes('sarif'))).toMatchObject({ 'continue-on-error': true });
});

test('in two stages, a missing report fails the gate, unless the review is advisory', async ({ buggy }) => {
  const { page, comments } = await startGitHub(finds(buggy));
  prepareRunner(buggy);
  expect([(await runAction(buggy, page, { stage: 'review', reviewers: 'codex' })).exitCode, comments]).toEqual([0, []]);
  expect(await runAction(buggy, page, { stage: 'publish' })).toMatchObject({ step: 'Gate', exitCode: 3 });
  expect(comments).toMatchObject([{ body: expect.stringContaining('no report arrived from claude') }]);
  expect((await runAction(buggy, page, { stage: 'publish', 'fail-on': '' })).exitCode).toBe(0);
  expect((await runAction(buggy, page, { stage: 'both' })).stderr).toBe('stage takes all, review or publish');
  expect((await runAction(buggy, '')).stderr).toMatch(/no pull request/);
});

test("a failed reviewer's job fails after its upload, and running it again replaces its report", async ({ buggy }) => {
  const { page } = await startGitHub(buggy.reviewers(['codex'], () => ({ stderr: 'It crashed', exit: 1 })));
  prepareRunner(buggy);
  const review = () => runAction(buggy, page, { stage: 'review', reviewers: 'codex' });
  expect(await review()).toMatchObject({ exitCode: 3, used: ['actions/setup-node', 'actions/upload-artifact'] });
  finds(buggy);
  expect((await review()).exitCode).toBe(0);
  expect((await runAction(buggy, page, { stage: 'publish', reviewers: 'codex' })).exitCode).toBe(0);
});

test("GitLab's job posts, writes the Code Quality report, and fails on a finding", async ({ buggy }) => {
  type Job = { variables: Record<string, string>; before_script: string[]; script: string[] };
  const { 'adversarial-review': job } = parse(read('review-gitlab-ci.yml')) as { 'adversarial-review': Job };
  const { server, repo, posted } = await startGitLab(buggy.reviewers(['claude', 'gemini'], () => reply([BUG])));
  prepareRunner(buggy);
  const env = {
    ...job.variables,
    GITLAB_HOST: job.variables.GITLAB_HOST?.replace('$CI_SERVER_URL', server.url),
    CI_MERGE_REQUEST_PROJECT_URL: `${server.url}/${repo}`,
    CI_MERGE_REQUEST_IID: '7',
    ADVERSARIAL_REVIEW_URL: buggy.repo,
    ADVERSARIAL_REVIEW_COMMIT: buggy.git('rev-parse', 'HEAD'),
  };
  const { exitCode, stderr } = await buggy.exec('bash', ['-ec', [...job.before_script, ...job.script].join('\n')], {
    env,
  });
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining('posted 1 finding')]);
  expect((await posted()).comments).toMatchObject([{ path: 'users.py', line: 3 }]);
  expect(JSON.parse(buggy.contents()['gl-code-quality-report.json'] ?? '')).toMatchObject([{ severity: 'critical' }]);
});
