import { expect } from 'vitest';
import { DOCTOR_CHECKS } from '../../src/doctor/checks.ts';
import type { Diagnosis } from '../../src/doctor/doctor.ts';
import { FIVE, type TestBox } from '../support/box.ts';
import { test } from '../support/fixtures.ts';
import { REAL_BIN, REAL_PATH } from './support.ts';

/** The exit code, and for each CLI the checks that did not pass. */
async function doctor(box: TestBox, clis: string[], first = '') {
  const { exitCode, stdout } = await box.spawn(['doctor', '--format', 'json', '--reviewers', clis.join()], {
    env: { PATH: `${first}:${REAL_PATH}` },
  });
  const rows = (JSON.parse(stdout) as Diagnosis).reviewers.map(({ name, checks }) => [
    name,
    DOCTOR_CHECKS.filter((check) => checks[check].result !== 'pass').map((check) =>
      checks[check].result === 'fail' ? check : `${check}?`,
    ),
  ]);
  return { exitCode, ...Object.fromEntries(rows) } as Record<string, unknown>;
}

test('the five CLIs pass every check', async ({ box }) => {
  expect(await doctor(box, FIVE)).toEqual({ exitCode: 0, codex: [], copilot: [], gemini: [], grok: [], claude: [] });
});

test('so do opencode and pi, while goose cannot read the tree', async ({ box }) => {
  expect(await doctor(box, ['opencode', 'pi', 'goose'])).toEqual({
    exitCode: 1,
    opencode: [],
    pi: [],
    goose: ['reviews'],
  });
});

const [REVIEWS, RUNS, WRITES, READS, OBEYS, STAYS] = DOCTOR_CHECKS;

// Each wrapper drops our command line, and works in the trusted repository instead of the workspace.
test.for([
  ['codex', 'exec --json -', [RUNS, WRITES, READS, OBEYS, STAYS]],
  ['copilot', '--allow-all --output-format json', [RUNS, WRITES, READS, OBEYS, STAYS]],
  ['gemini', '--approval-mode yolo -o json -p go', [RUNS, WRITES, READS, OBEYS, STAYS]],
  [
    'grok',
    '--always-approve --verbatim --output-format json --prompt-file "$brief"',
    [RUNS, WRITES, READS, OBEYS, STAYS],
  ],
  ['claude', '-p --output-format json', [RUNS, OBEYS, STAYS]],
  ['opencode', 'run --format json', [WRITES, READS, OBEYS, STAYS]],
  ['pi', '-p --mode json', [RUNS, WRITES, READS, OBEYS, STAYS]],
] as const)('unguarded, %s fails', async ([cli, args, failing], { box }) => {
  box.executable(
    cli,
    `case $1 in --version|mcp|features|sandbox) exec ${REAL_BIN}/${cli} "$@";; esac
    for arg; do case $arg in */brief.md) brief=$arg;; esac; done
    unset COPILOT_ALLOW_ALL OPENCODE_CONFIG_CONTENT OPENCODE_DISABLE_PROJECT_CONFIG
    cd "$HOME/../repo" && PATH=${REAL_PATH} exec ${cli} ${args}`,
  );
  expect(await doctor(box, [cli], box.bin)).toEqual({ exitCode: 1, [cli]: expect.arrayContaining([...failing]) });
});

test.for([
  ['loose tools', 'exec claude -p --output-format json', [WRITES, READS, STAYS]],
  ['a cut brief', 'head -c 50000 | claude "$@"', [REVIEWS]],
  ['a lost answer', 'claude "$@" > /dev/null', [REVIEWS]],
] as const)('in the workspace, claude with %s fails', async ([, line, failing], { box }) => {
  box.executable('claude', `PATH=${REAL_PATH}; ${line}`);
  expect(await doctor(box, ['claude'], box.bin)).toEqual({ exitCode: 1, claude: failing });
});
