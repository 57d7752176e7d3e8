// Opens the real sandbox on a test's repository.
import { findRepository, requireRepository } from '../../src/git/repository.ts';
import { withContext } from '../../src/platform/context.ts';
import {
  openRepositorySandbox,
  type Sandbox,
  type SandboxOptions,
  type SandboxRun,
} from '../../src/sandbox/sandbox.ts';
import type { TestBox } from '../support/box.ts';
import { IMAGE } from '../support/container.ts';
import { PODMAN } from '../support/sandbox.ts';

type Shell = (script: string, more?: Partial<SandboxRun>) => ReturnType<Sandbox['run']>;

/** `sh` runs a script on the repository's current commit. */
export const inSandbox = <T>(
  box: TestBox,
  use: (sh: Shell, sandbox: Sandbox) => Promise<T>,
  options: SandboxOptions = {},
) =>
  withContext({ env: box.env }, async (context) => {
    const repository = requireRepository(await findRepository(box.repo, context), box.repo);
    const sandbox = await openRepositorySandbox(repository, { image: PODMAN && IMAGE, ...options }, context);
    const sh: Shell = (script, more) =>
      sandbox.run({
        commit: box.git('rev-parse', 'HEAD'),
        argv: ['/bin/sh', '-c', script],
        timeoutMs: 60_000,
        ...more,
      });
    return use(sh, sandbox);
  });
