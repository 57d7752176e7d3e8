// Opens the sandbox, in which a command runs on a throwaway copy of a commit: without a network, and without the user's
// variables or home. docs/proving.md describes it.

import { existsSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { userConfigPath } from '../config/config-file.ts';
import type { Repository } from '../git/repository.ts';
import { createScratchRepository, type ScratchRepository, shareObjects } from '../git/scratch.ts';
import type { Context } from '../platform/context.ts';
import { type Env, expandHome, homeFolder } from '../platform/env.ts';
import { UsageError } from '../platform/errors.ts';
import { followLinks, isInside } from '../platform/files.ts';
import { absolutePath } from '../platform/find-program.ts';
import { createTempFolder } from '../platform/temp-folder.ts';
import { openBubblewrap } from './bubblewrap/engine.ts';
import { runCanary } from './canary.ts';
import { openContainer } from './container.ts';
import type { Command, SandboxResult } from './launch.ts';
import { DEFAULT_LIMITS, type Limits } from './limits.ts';
import { createTrees, type FileEdit, type Trees } from './trees.ts';

export type SandboxOptions = {
  /** The user's checkout. Without it, a command has no dependencies. */
  checkout?: string;
  /** The keys under `sandbox` in the user's config. With an image, the sandbox is a container. */
  mounts?: string[];
  image?: string;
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
  name: string;
  trees: Trees;
  /** A command that fails is a result. It throws a `UsageError` if the copy cannot be made, and if the context is aborted. */
  run(request: SandboxRun): Promise<SandboxResult>;
};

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
  const { image, checkout } = options;
  if (image === undefined && process.platform !== 'linux') throw needsImage(context.env);
  const limits = { ...DEFAULT_LIMITS, ...options.limits };
  const userPaths = (options.mounts ?? []).map((path) => resolveUserMount(path, context.env));
  const folder = await createTempFolder(context);
  const trees = createTrees(scratch, folder, context);
  const shared = { folder, userPaths, limits, context };
  const engine = await (image === undefined ? openBubblewrap(checkout, shared) : openContainer(image, shared));

  async function run(request: SandboxRun, from?: string): Promise<SandboxResult> {
    const tree = await trees.edit(request.commit, request.files ?? []);
    const files = await trees.list(tree);
    return trees.withArchive(tree, (archive, archiveBytes) =>
      engine.run({ files, archive, archiveBytes, checkout: from }, request),
    );
  }
  const commit = await scratch.git(['mktree']);
  await runCanary((command) => run({ ...command, commit }), engine, folder);
  return { name: engine.name, trees, run: (request) => run(request, request.dependenciesFrom ?? checkout) };
}

const needsImage = (env: Env) =>
  new UsageError(
    `on this system the sandbox is a container: install Docker or podman, build or pull an image with your project's tools and dependencies, such as with \`docker pull node:22\`, and put \`sandbox: {image: "node:22"}\` in ${userConfigPath(env)}; docs/proving.md has an example`,
  );

/** `npx` and an active virtual environment put folders of the checkout on PATH, where the change could supply a program. */
function withoutProgramsFrom(checkout: string | undefined, env: Env): Env {
  const isOutside = (folder: string) =>
    !checkout || ![folder, followLinks(folder).target].some((path) => isInside(checkout, path));
  return { ...env, PATH: absolutePath(env).split(delimiter).filter(isOutside).join(delimiter) };
}

function resolveUserMount(given: string, env: Env): string {
  const path = resolve(expandHome(given, env));
  if (!existsSync(path))
    throw new UsageError(`sandbox.mounts names ${given}, which does not exist; correct your config`);
  if (isInside(followLinks(path).target, followLinks(homeFolder(env)).target)) {
    throw new UsageError(
      `sandbox.mounts names ${given}, which holds your whole home; name only the folders that tests need`,
    );
  }
  return path;
}
