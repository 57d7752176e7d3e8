import type { Tier } from '../schemas/choices.ts';
import type { Config } from '../schemas/config.ts';
import type { FileChange, Source } from './change/change.ts';
import { generatedAtBase } from './change/generated.ts';
import { classifier } from './change/kinds.ts';
import { readProjectConfig } from './change/project-config.ts';
import { describe, resolveChange } from './change/target.ts';
import { refuseTracker } from './change/tracker.ts';
import { readUserConfig } from './config/config-file.ts';
import { checkNames, settle } from './config/settings.ts';
import type { ReviewOptions } from './options.ts';
import type { SortedFile } from './plan/parts.ts';
import { triage } from './plan/triage.ts';
import { digest } from './platform/digest.ts';

export type Intake = Awaited<ReturnType<typeof intake>>;

/** Reads the change, and the settings that apply to it. Nothing is sent anywhere yet. */
export async function intake(options: ReviewOptions, flags: Config, source: Source) {
  const [userConfig] = await Promise.all([
    readUserConfig(source.env),
    refuseTracker(source, options.allowTrackerCheckout),
  ]);
  const change = await resolveChange(options, source);
  const projectRoot = options.projectRoot ?? source.repository?.root ?? source.repoDir;
  const [projectConfig, description, generated] = await Promise.all([
    readProjectConfig(projectRoot, source, change),
    describe(options, source, change),
    generatedAtBase(source.workspace, change),
  ]);
  const configs = [userConfig, projectConfig].filter((config) => config !== undefined);
  checkNames(configs, flags);

  const kindOf = classifier({ ...settle(configs, flags), generated });
  const sort = (files: FileChange[]): SortedFile[] => files.map((file) => ({ ...file, kind: kindOf(file) }));
  const files = sort(change.files);
  const pathRules = (tier: Tier) => configs.flatMap(({ config }) => config.tiers?.[tier]?.paths ?? []);
  const triaged = triage(files, pathRules, options.tier);
  return {
    change,
    files,
    sort,
    description,
    digest: digest(contentOf(change.files)),
    triage: triaged,
    settings: settle(configs, flags, triaged.tier),
  };
}

function* contentOf(files: FileChange[]): Generator<string> {
  for (const { path, oldPath, status, modes, hunks } of files) {
    yield* [path, oldPath, status, ...modes];
    for (const { newStart, lines } of hunks) yield* [`${newStart}`, lines.join('\n')];
  }
}
