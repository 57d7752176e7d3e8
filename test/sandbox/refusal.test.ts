import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect } from 'vitest';
import { test } from '../support/fixtures.ts';
import { addSandbox, BWRAP, needsSandbox } from '../support/sandbox.ts';

const PROVE = ['run', '--prove'];

test('without a sandbox, --prove is refused before anyone is asked, and the rest works', async ({ buggy }) => {
  expect(await buggy.reviewers(['codex']).refusal(PROVE)).toMatch(
    /the sandbox (needs bubblewrap; install|is a container)/,
  );
  expect(await buggy.userConfig('prove: true').refusal(['run'])).toMatch(/the sandbox (needs|is a)/);
  expect(buggy.calls).toEqual([]);
  expect((await buggy.run('--no-prove')).verdict).toBe('approve');
});

test('a dry run does not start bubblewrap', async ({ buggy }) => {
  const ran = join(buggy.root, 'ran');
  const { exitCode } = await buggy
    .reviewers(['codex'])
    .executable('bwrap', `: > ${ran}`)
    .cli([...PROVE, '--dry-run']);
  expect([exitCode, existsSync(ran), buggy.calls]).toEqual([0, false, []]);
});

describe('with bubblewrap', () => {
  beforeEach(needsSandbox);

  const failingWith = (message: string) => `[ "$1" != --version ] || exec ${BWRAP} "$1"; echo '${message}' >&2; exit 1`;
  const without = (flag: string) => `for arg; do shift; [ "$arg" = ${flag} ] || set -- "$@" "$arg"; done`;

  test.for([
    ['is too old', 'echo bubblewrap 0.6.1', /needs bubblewrap 0.8.0 or later.* is 0.6.1; upgrade/],
    ['is stopped by AppArmor', failingWith('bwrap: setting up uid map: Permission denied'), /bwrap-userns-restrict/],
    ['is stopped by Docker', failingWith('bwrap: No permissions to create new namespace'), /outside the container/],
    ['runs nothing', 'echo bubblewrap 0.12.0', /does not work here/],
    ['shares the network', `${without('--unshare-net')}; exec env -i ${BWRAP} "$@"`, /could reach the network/],
    ['passes variables on', `CANARY=1 exec ${BWRAP} "$@"`, /could see variables from outside/],
  ] as const)('--prove is refused if it %s', async ([, script, message], { buggy }) => {
    expect(await buggy.reviewers(['codex']).executable('bwrap', script).refusal(PROVE)).toMatch(message);
    expect(buggy.calls).toEqual([]);
  });

  test('a mount that is missing, or holds the home, is refused', async ({ buggy }) => {
    addSandbox(buggy).userConfig('sandbox: {mounts: [~/nothing]}');
    expect(await buggy.refusal(PROVE)).toContain('sandbox.mounts names ~/nothing, which does not exist');
    expect(await buggy.userConfig('sandbox: {mounts: [~/]}').refusal(PROVE)).toContain('holds your whole home');
  });

  test('doctor reports on the sandbox, which does not change its exit code', async ({ box }) => {
    const without = await box.cli(['doctor']);
    const installed = await addSandbox(box).cli(['doctor']);
    expect(without.stdout).toContain('--prove is not available: the sandbox needs bubblewrap');
    expect(installed.stdout).toMatch(/--prove is available: bubblewrap [\d.]+ passed/);
    expect(without.exitCode).toBe(installed.exitCode);
  });
});
