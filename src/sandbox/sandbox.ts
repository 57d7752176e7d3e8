// Opens the sandbox, in which a command runs on a throwaway copy of a commit: without a network, without the user's
// variables or home, and with their dependencies and toolchains read-only. docs/proving.md describes it.

import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { delimiter, join, resolve } from 'node:path';
import type { Repository } from '../git/repository.ts';
import { createScratchRepository, type ScratchRepository, shareObjects } from '../git/scratch.ts';
import type { Context } from '../platform/context.ts';
import { type Env, homeFolder } from '../platform/env.ts';
import { UsageError } from '../platform/errors.ts';
import { followLinks, isInside } from '../platform/files.ts';
import { absolutePath } from '../platform/find-program.ts';
import { createTempFolder } from '../platform/temp-folder.ts';
import { canOverlay, findBubblewrap, isSystemPath } from './bubblewrap.ts';
import { runCanary } from './canary.ts';
import { findDependencies } from './dependencies.ts';
import { type Command, launch, type SandboxResult } from './launch.ts';
import { layOut } from './layout.ts';
import { DEFAULT_LIMITS, type Limits } from './limits.ts';
import { makeEmptyCaches, writeEtcFiles } from './stand-ins.ts';
import { findToolchains, interpreterOf, type Toolchain, toolchainOf } from './toolchains.ts';
import { createTrees, type FileEdit, type Trees } from './trees.ts';

export type SandboxOptions = {
  /** The user's checkout. Without it, a command has no dependencies. */
  checkout?: string;
  /** The user's `sandbox.mounts`. */
  mounts?: string[];
  limits?: Partial<Limits>;
};

export type SandboxRun = Command & {
  /** The full id of a commit or a tree. */
  commit: string;
  /** Written over the copy. */
  files?: FileEdit[];
  /** The work tree whose installed dependencies are used, and at whose path the copy appears, if not the user's checkout. */
  dependenciesFrom?: string;
};

export type Sandbox = {
  /** That of bubblewrap. */
  version: string;
  trees: Trees;
  /** A command that fails is a result. It throws a `UsageError` if the copy cannot be made, and if the context is aborted. */
  run(request: SandboxRun): Promise<SandboxResult>;
};

// Where the copy appears if there is no checkout.
const DEFAULT_PATH = '/project';

/** Opens a sandbox for the commits of a repository, including those that are made later. */
export async function openRepositorySandbox(
  repository: Repository,
  options: Omit<SandboxOptions, 'checkout'>,
  context: Context,
): Promise<Sandbox> {
  const scratch = await createScratchRepository(context);
  await shareObjects(repository, scratch);
  return openSandbox(scratch, { ...options, checkout: repository.root }, context);
}

/** Runs the self-test, and throws a `UsageError` that names the fix unless the sandbox holds. */
export async function openSandbox(
  scratch: ScratchRepository,
  options: SandboxOptions,
  given: Context,
): Promise<Sandbox> {
  const context = { ...given, env: withoutProgramsFrom(options.checkout, given.env) };
  const bubblewrap = await findBubblewrap(context);
  const limits = { ...DEFAULT_LIMITS, ...options.limits };
  const userPaths = (options.mounts ?? []).map((path) => resolveUserMount(path, context.env));
  const folder = await createTempFolder(context);
  const trees = createTrees(scratch, folder, context);
  // A checkout such as /usr/src/app would show through the system's folders while the copy is elsewhere.
  const covered = options.checkout && isSystemPath(options.checkout) ? [{ path: options.checkout, bytes: 1 }] : [];
  const mounts = [...(await writeEtcFiles(folder)), ...covered];
  const emptyCaches = canOverlay(bubblewrap) ? await makeEmptyCaches(folder) : undefined;

  async function run(request: SandboxRun, installed: Toolchain[], checkout?: string): Promise<SandboxResult> {
    const tree = await trees.edit(request.commit, request.files ?? []);
    const files = await trees.list(tree);
    const dependencies = checkout ? await findDependencies(checkout, files, context) : [];
    const toolchains = [...installed, ...dependencies.flatMap(({ programs }) => interpreterOf(programs, context.env))];
    return trees.withArchive(tree, (archive, archiveBytes) => {
      const copy = { path: checkout ?? DEFAULT_PATH, files, archive, archiveBytes };
      const layout = layOut(copy, { mounts, toolchains, dependencies, emptyCaches, userPaths }, limits);
      return launch(bubblewrap, layout, request, limits, context);
    });
  }

  const commit = await scratch.git(['mktree']);
  const ownNode = toolchainOf(process.execPath, context.env);
  await runCanary((command) => run({ ...command, commit }, [ownNode]), folder);

  let toolchains: Promise<Toolchain[]> | undefined;
  return {
    version: bubblewrap.version,
    trees,
    async run(request) {
      const checkout = request.dependenciesFrom ?? options.checkout;
      toolchains ??= findToolchains(context);
      return run(request, await toolchains, checkout && (await realpath(checkout)));
    },
  };
}

/** `npx` and an active virtual environment put folders of the checkout on PATH, where the change could supply a program. */
function withoutProgramsFrom(checkout: string | undefined, env: Env): Env {
  const isOutside = (folder: string) =>
    !checkout || ![folder, followLinks(folder).target].some((path) => isInside(checkout, path));
  return { ...env, PATH: absolutePath(env).split(delimiter).filter(isOutside).join(delimiter) };
}

function resolveUserMount(given: string, env: Env): string {
  const path = resolve(given.startsWith('~/') ? join(homeFolder(env), given.slice(2)) : given);
  if (!existsSync(path))
    throw new UsageError(`sandbox.mounts names ${given}, which does not exist; correct your config`);
  if (isInside(followLinks(path).target, followLinks(homeFolder(env)).target)) {
    throw new UsageError(
      `sandbox.mounts names ${given}, which holds your whole home; name only the folders that tests need`,
    );
  }
  return path;
}
