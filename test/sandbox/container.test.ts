// What only the container sandbox has to get right. The other tests in this folder run against both sandboxes.
import { execFileSync } from 'node:child_process';
import { expect } from 'vitest';
import { IMAGE } from '../support/container.ts';
import { test } from '../support/fixtures.ts';
import { addSandbox, PODMAN } from '../support/sandbox.ts';

const PROVE = ['run', '--prove'];

test('on a Mac without an image, the error says what to do', async ({ buggy }) => {
  const env = {
    NODE_OPTIONS: `--import=data:text/javascript,Object.defineProperty(process,'platform',{value:'darwin'})`,
  };
  const { exitCode, stderr } = await buggy.reviewers(['codex']).spawn(PROVE, { env });
  expect([exitCode, stderr]).toEqual([
    2,
    expect.stringMatching(/install Docker or podman.*sandbox: \{image: .*config.yaml/),
  ]);
});

test('an image needs a client and a proper name', async ({ buggy }) => {
  expect(await buggy.userConfig('sandbox: {image: node}').refusal(PROVE)).toContain('needs docker or podman');
  expect(await buggy.userConfig('sandbox: {image: --privileged}').refusal(PROVE)).toContain('the name of an image');
});

test.runIf(PODMAN)(
  'an image is never pulled, and a docker without an engine gives way to podman',
  async ({ buggy }) => {
    addSandbox(buggy).executable('docker', 'echo no daemon >&2; exit 1');
    expect((await buggy.cli(['doctor'])).stdout).toContain(`podman with ${IMAGE} passed`);
    expect(await buggy.userConfig('sandbox: {image: absent}').refusal(PROVE)).toMatch(
      /absent is not on this.*no daemon/,
    );
    expect(
      execFileSync(PODMAN ?? '', ['images', '--quiet'], { encoding: 'utf8' })
        .trim()
        .split('\n'),
    ).toHaveLength(1);
  },
);

test.runIf(PODMAN).for([
  ['s/^none$/host/', 'reach the network'],
  ['s/^65534:65534$/0:0/', 'run as root'],
  ['s/^--read-only$/--env-host/', 'see variables from outside'],
])('the self-test refuses a client that does %s', async ([edit, escape = ''], { buggy }) => {
  const rewrite = `for arg; do shift; [ "$last" = --log-driver ] || arg=$(printf %s "$arg" | /bin/sed '${edit}'); last=$arg; set -- "$@" "$arg"; done`;
  addSandbox(buggy).executable('podman', `${rewrite}; exec ${PODMAN} "$@"`);
  expect(await buggy.refusal(PROVE)).toContain(escape);
});
