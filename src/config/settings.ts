// Merges the defaults, the config files and the flags into the settings of one review.

import { backends } from '../../backends/index.ts';
import type { Panel, Tier } from '../../schemas/choices.ts';
import { type Config, defaultsOf } from '../../schemas/config.ts';
import { SETTINGS } from '../../schemas/options.ts';
import { unique } from '../platform/lists.ts';
import { unknownName } from '../platform/validate.ts';
import type { ConfigFile } from './config-file.ts';
import type { FlagOnlyOptions } from './options.ts';

const DEFAULTS = { ...defaultsOf(SETTINGS), fix: {} };

type Merged = Config & Required<Pick<Config, keyof typeof DEFAULTS>>;

export type Settings = Merged & FlagOnlyOptions & { panel: Panel };

/** Key by key, a later file wins and the flags win over all. A file's section for the tier outranks that file. */
export function mergeSettings(files: ConfigFile[], flags: Config, tier?: Tier): Settings {
  const layers = [...files.flatMap(({ config }): Config[] => [config, (tier && config.tiers?.[tier]) || {}]), flags];
  const merged = layers.reduce<Merged>(
    (below, layer) => ({
      ...below,
      ...layer,
      models: { ...below.models, ...layer.models },
      named: { ...below.named, ...layer.named },
      focus: { ...below.focus, ...layer.focus },
      fix: { ...below.fix, ...layer.fix },
    }),
    DEFAULTS,
  );
  const { panel } = merged;
  // A second look finds more than the team or the personas, in fewer calls, so that is what a risky change gets.
  return panel === 'auto' ? { deep: tier !== 'routine', ...merged, panel: 'plain' } : { ...merged, panel };
}

/** Throws for an unknown reviewer or backend. Every file is checked, so a typo shows even while a flag overrides it. */
export function checkReviewerNames(files: ConfigFile[], flags: Config): void {
  const backendNames = backends.map(({ name }) => name);
  const reviewerNames = unique([...backendNames, ...Object.keys(mergeSettings(files, flags).named)]);
  for (const { file, config } of [...files, { file: '', config: flags }]) {
    const check = (what: string, names: string[], known: string[]) => {
      const unknown = names.find((name) => !known.includes(name));
      if (unknown !== undefined) throw unknownName(what, unknown, known, file);
    };
    for (const { reviewers = [], models = {}, fix = {} } of [config, ...Object.values(config.tiers ?? {})]) {
      const workers = [fix.worker, fix.rescuer].filter((name) => name !== undefined);
      check('reviewer', [...reviewers, ...Object.keys(models), ...workers], reviewerNames);
    }
    check('reviewer', Object.keys(config.keep_env ?? {}), reviewerNames);
    const used = Object.values(config.named ?? {}).flatMap((named) => ('backend' in named ? named.backend : []));
    check('backend', used, backendNames);
  }
}
