// Says whether this machine can run the sandbox, and gives a test one: bubblewrap or, in the project `container`, podman.
import { spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { TestContext } from 'vitest';
import which from 'which';
import type { TestBox } from './box.ts';
import { IMAGE } from './container.ts';

export const PODMAN = process.env.SANDBOX === 'container' ? process.env.TEST_PODMAN : undefined;

export const BWRAP = which.sync('bwrap', { nothrow: true }) ?? 'bwrap';

// bubblewrap is asked directly, so that a bug in our own code fails the tests instead of skipping them.
const TRIAL = '--unshare-all --unshare-user --disable-userns --ro-bind / / --proc /proc true'.split(' ');

export const hasBubblewrap = spawnSync(BWRAP, TRIAL).status === 0;

/** Under CI on Linux nothing is skipped, so a test fails there if what it needs is missing. */
export function skipUnless({ skip }: Pick<TestContext, 'skip'>, isThere: boolean, what: string): void {
  if (isThere || (process.env.CI && process.platform === 'linux')) return;
  console.warn(`skipped: this test needs ${what}`);
  skip(`needs ${what}`);
}

/** For `beforeEach`. */
export const needsSandbox = ({ skip }: TestContext) =>
  skipUnless({ skip }, hasBubblewrap || PODMAN !== undefined, 'a working bubblewrap');

export function addSandbox(box: TestBox): TestBox {
  if (PODMAN) return box.executable('podman', `exec ${PODMAN} "$@"`).userConfig(`sandbox: {image: "${IMAGE}"}`);
  symlinkSync(BWRAP, join(box.bin, 'bwrap'));
  return box;
}
