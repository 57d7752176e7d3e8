// The first step of a review: turns the user's target into a `Change`, and reads the config files that apply to it.

import type { Config } from '../../schemas/config.ts';
import { type ConfigFile, readUserConfig } from '../config/config-file.ts';
import { checkReviewerNames, mergeSettings } from '../config/settings.ts';
import { findRepository, resolveRepoDir } from '../git/repository.ts';
import { createScratchRepository } from '../git/scratch.ts';
import type { Context } from '../platform/context.ts';
import { digest } from '../platform/digest.ts';
import type { Change, FileDiff } from './change.ts';
import { type DescriptionOptions, readDescription } from './description.ts';
import { findGeneratedFiles } from './generated.ts';
import { createClassifier } from './kinds.ts';
import { readProjectConfig } from './project-config.ts';
import { resolveTarget, type TargetOptions, targetName } from './target.ts';
import { refuseTrackerCheckout } from './tracker.ts';

export type ChangeOptions = TargetOptions &
  DescriptionOptions & { repoDir?: string; projectRoot?: string; allowTrackerCheckout?: boolean };

export async function loadChange(
  options: ChangeOptions,
  flags: Config,
  context: Context,
): Promise<{ change: Change; configFiles: ConfigFile[] }> {
  const folder = await resolveRepoDir(options.repoDir);
  const scratch = await createScratchRepository(context);
  const repository = await findRepository(folder, context);
  const sources = { folder, repository, scratch };
  const root = repository?.root ?? folder;
  const userConfig = await readUserConfig(context);
  const trackerWarnings = await refuseTrackerCheckout(repository, options.allowTrackerCheckout);

  const target = await resolveTarget(options, sources, context);
  const description = await readDescription(options, target.description, root, context.env);
  const [project, generated] = await Promise.all([
    readProjectConfig(options.projectRoot ?? root, target, sources, context.log),
    findGeneratedFiles(scratch, target),
  ]);
  const configFiles = [userConfig, project.configFile].filter((file) => file !== undefined);
  checkReviewerNames(configFiles, flags);

  const kindOf = createClassifier({ ...mergeSettings(configFiles, flags), generated });
  const classify = (files: FileDiff[]) => files.map((file) => ({ ...file, kind: kindOf(file) }));
  const change = {
    ...target,
    ...sources,
    target: targetName(options),
    files: classify(target.files),
    description,
    digest: digest(contentOf(target.files)),
    classify,
    warnings: [...trackerWarnings, ...target.warnings, ...project.warnings],
  };
  return { change, configFiles };
}

function* contentOf(files: FileDiff[]): Generator<string> {
  for (const { path, oldPath, status, modes, hunks } of files) {
    yield* [path, oldPath, status, ...modes];
    for (const { newStart, lines } of hunks) yield* [`${newStart}`, lines.join('\n')];
  }
}
