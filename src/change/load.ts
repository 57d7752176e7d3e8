// The first step of a review: turns the user's target into a `Change`, and reads the config files that apply to it.

import type { Config } from '../../schemas/config.ts';
import type { Warning } from '../../schemas/warning.ts';
import { type ConfigFile, readUserConfig } from '../config/config-file.ts';
import type { FlagOnlyOptions } from '../config/options.ts';
import { checkReviewerNames, mergeSettings } from '../config/settings.ts';
import { findRepository, resolveRepoDir } from '../git/repository.ts';
import { createScratchRepository } from '../git/scratch.ts';
import type { Context } from '../platform/context.ts';
import { digest } from '../platform/digest.ts';
import { unique } from '../platform/lists.ts';
import { KB } from '../platform/read-text.ts';
import type { Change, ChangedFile, DiffSource } from './change.ts';
import { type DescriptionOptions, readDescription } from './description.ts';
import { findGeneratedFiles } from './generated.ts';
import { globMatcher } from './globs.ts';
import { readGuidelines } from './guidelines.ts';
import { createClassifier } from './kinds.ts';
import { loadDiff } from './load-diff.ts';
import { resolveNamedPaths } from './named-paths.ts';
import { ignoredConfigs, readProjectConfig } from './project-config.ts';
import { resolveTarget, type TargetOptions, targetName } from './target.ts';
import { refuseTrackerCheckout } from './tracker.ts';
import { commitWithGuidelines, findTrustedCommit } from './trusted-commit.ts';

type ChangeOptions = TargetOptions &
  DescriptionOptions & { paths?: string[]; repoDir?: string; projectRoot?: string; allowTrackerCheckout?: boolean };

export async function loadChange(
  options: ChangeOptions & Pick<FlagOnlyOptions, 'shard'>,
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

  // A project's config cannot allow a filter, so this is known before the change is.
  const allowedFilters = flags.allow_filters ?? userConfig?.config.allow_filters ?? [];
  const target = await resolveTarget({ ...options, allowedFilters }, sources, context);
  const { base, head, tree, pullRequest, diff } = target;
  const description = await readDescription(options, target, root, context.env);
  const trust = await findTrustedCommit(target, repository);
  const [project, generated] = await Promise.all([
    readProjectConfig(options.projectRoot ?? root, trust, sources, context.log),
    findGeneratedFiles(scratch, trust.commit, diff.entries),
  ]);
  const configFiles = [userConfig, project.configFile].filter((file) => file !== undefined);
  checkReviewerNames(configFiles, flags);

  const settings = mergeSettings(configFiles, flags);
  const { branchBelow } = target;
  if (settings.stack && branchBelow)
    return loadChange({ ...options, base: `refs/heads/${branchBelow}` }, flags, context);
  const named = resolveNamedPaths(options.paths ?? [], sources, diff.entries);
  const kindOf = createClassifier({ ...settings, generated, paths: named.paths });
  const briefCount = settings.max_parts * (options.shard?.count ?? 1);
  const loadFiles = (source: DiffSource) => loadDiff(source, kindOf, settings.brief_kb * KB, briefCount);
  const reviewedPaths = diff.entries.flatMap((entry) =>
    kindOf(entry) === 'excluded' ? [] : [entry.path, entry.oldPath],
  );
  const [files, { guidelines, warnings: guidelineWarnings }] = await Promise.all([
    loadFiles(diff),
    commitWithGuidelines(target, repository, trust).then((commit) =>
      readGuidelines(scratch.git, commit, unique(reviewedPaths), settings.guidelines),
    ),
  ]);
  const patched = await target.applyPatch?.(files);
  const change: Change = {
    ...sources,
    target: targetName(options),
    base,
    head,
    compared: target.compared,
    givenBase: options.base,
    tree,
    pullRequest,
    pull: target.pull,
    files,
    overlay: patched?.overlay,
    description,
    guidelines,
    paths: named.paths,
    digest: digest(
      diff.entries.flatMap(({ path, oldPath, newMode = '', contentId }) => [path, oldPath, newMode, contentId]),
    ),
    loadFiles,
    filesSince: async (commit) => {
      const source = await target.diffSince?.(commit);
      return source && loadFiles(source);
    },
    warnings: [
      ...trackerWarnings,
      ...target.warnings,
      ...(patched?.warnings ?? []),
      ...(branchBelow && settings.stack === undefined
        ? [{ code: 'stacked_branch', branch: branchBelow } as const]
        : []),
      ...project.warnings,
      ...ignoredConfigs(options.projectRoot ?? root, sources, reviewedPaths),
      ...named.warnings,
      ...guidelineWarnings,
      ...unmatchedGlobs(flags, files),
      ...encodingWarnings(files),
      ...notebookWarnings(files),
    ],
  };
  return { change, configFiles };
}

/** A config's globs are meant for every change, so only those of a flag are expected to match this one. */
function unmatchedGlobs(flags: Config, files: ChangedFile[]): Warning[] {
  if (files.length === 0) return [];
  const paths = files.flatMap(({ path, oldPath }) => [path, oldPath]);
  return (['exclude', 'include'] as const).flatMap((key) =>
    (flags[key] ?? [])
      .filter((glob) => !paths.some(globMatcher([glob])))
      .map((glob): Warning => ({ code: 'glob_unmatched', flag: `--${key}`, glob })),
  );
}

/** Bytes that are not UTF-8 all become U+FFFD, so a change from one such character to another cannot be seen. */
function encodingWarnings(files: ChangedFile[]): Warning[] {
  const isGarbled = (line: string) => line[0] !== ' ' && line.includes('\uFFFD');
  const paths = files.filter(({ hunks }) => hunks.some(({ lines }) => lines.some(isGarbled))).map(({ path }) => path);
  return paths.length > 0 ? [{ code: 'not_utf8', paths }] : [];
}

function notebookWarnings(files: ChangedFile[]): Warning[] {
  const paths = files.filter(({ outputs }) => outputs === 'changed').map(({ path }) => path);
  return paths.length > 0 ? [{ code: 'outputs_left_out', paths }] : [];
}
