// Runs the shell steps of our GitHub action as a runner would. Steps that use another action are only recorded.
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { runInNewContext } from 'node:vm';
import which from 'which';
import { parse } from 'yaml';
import type { TestBox } from '../../support/box.ts';

export type Step = {
  name?: string;
  id?: string;
  if?: string;
  uses?: string;
  run?: string;
  env?: Record<string, string>;
};
type Action = { inputs: Record<string, { default: string }>; runs: { steps: Step[] } };

export const ACTION_FOLDER = resolve('.github/actions/review');
export const action = parse(readFileSync(join(ACTION_FOLDER, 'action.yml'), 'utf8')) as Action;

/** Puts the built CLI on the PATH. Programs that would install something only write their arguments to the returned file. */
export function prepareRunner(box: TestBox): string {
  const log = join(box.root, 'installed.log');
  for (const tool of ['bash', 'mkdir', 'mktemp']) symlinkSync(which.sync(tool), join(box.bin, tool));
  for (const tool of ['npm', 'sudo', 'curl', 'dpkg']) box.executable(tool, `echo "${tool} $*" >> '${log}'`);
  box.installCli();
  return log;
}

export async function runAction(box: TestBox, pullRequest: string, given: Record<string, string> = {}) {
  const temp = join(box.root, 'runner');
  const [outputFile, summaryFile] = [join(temp, 'output'), join(temp, 'summary')];
  mkdirSync(temp, { recursive: true });
  writeFileSync(summaryFile, '');
  const defaults = Object.fromEntries(Object.entries(action.inputs).map(([name, input]) => [name, input.default]));
  const steps: Record<string, { outputs: object }> = {};
  const contexts = {
    inputs: { ...defaults, token: 'dummy', ...given },
    github: { event: { pull_request: { html_url: pullRequest } } },
    runner: { environment: 'github-hosted', os: 'Linux' },
    steps,
    contains: (text: string, part: string) => text.includes(part),
  };
  // The action's expressions are also JavaScript, except for a dash in a name.
  const evaluate = (expression: string) =>
    runInNewContext(expression.replace(/\.(\w+-\w+)/g, '["$1"]'), contexts) as string;

  const used: string[] = [];
  const result = (exitCode: number | undefined, stderr = '', step = '') => {
    return { exitCode, stderr, step, used, steps, summary: readFileSync(summaryFile, 'utf8') };
  };
  for (const step of action.runs.steps) {
    if (step.if && !evaluate(step.if)) continue;
    if (step.uses) used.push(step.uses.replace(/@.*/, ''));
    if (!step.run) continue;
    writeFileSync(outputFile, '');
    const variables = Object.entries(step.env ?? {}).map(
      ([name, value]) => [name, evaluate(value.slice(3, -2))] as const,
    );
    const env = {
      GH_HOST: undefined,
      GH_TOKEN: undefined,
      GITHUB_SERVER_URL: 'http://github.localhost',
      GITHUB_JOB: 'review',
      GITHUB_ACTION_PATH: ACTION_FOLDER,
      GITHUB_OUTPUT: outputFile,
      GITHUB_STEP_SUMMARY: summaryFile,
      RUNNER_TEMP: temp,
      ...Object.fromEntries(variables),
    };
    const { exitCode, stderr } = await box.exec('bash', ['--noprofile', '--norc', '-eo', 'pipefail', '-c', step.run], {
      env,
    });
    if (exitCode !== 0) return result(exitCode, stderr, step.name);
    const outputs = Array.from(
      readFileSync(outputFile, 'utf8').matchAll(/^(\w+)=(.*)$/gm),
      ([, name = '', value]) => [name, value] as const,
    );
    if (step.id) steps[step.id] = { outputs: Object.fromEntries(outputs) };
  }
  return result(0);
}
