import { backends } from '../../backends/index.ts';
import type { Tier } from '../../schemas/choices.ts';
import { type Config, configSchema } from '../../schemas/config.ts';
import type { SettingOptions } from '../options.ts';
import { UsageError } from '../platform/errors.ts';
import { unique } from '../platform/lists.ts';
import { unknownName, validate } from '../platform/validate.ts';
import type { ConfigFile } from './config-file.ts';

const DEFAULTS = {
  timeout_minutes: 8,
  concurrency: 3,
  brief_kb: 200,
  max_parts: 4,
  exclude: [],
  include: [],
  models: {},
  named: {},
  fix: {},
  panel: 'plain',
  secrets: 'mask',
} satisfies Config;

export type Settings = Config & Required<Pick<Config, keyof typeof DEFAULTS>>;

/** Those of the options that are set and that a schema's shape knows, under its names for them. */
export function snakeKeys(options: object, shape: object): Record<string, unknown> {
  const snake = (key: string) => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  const entries = Object.entries(options).map(([key, value]): [string, unknown] => [snake(key), value]);
  return Object.fromEntries(entries.filter(([key, value]) => key in shape && value !== undefined));
}

/** The options as one more layer of config, checked by the same schema. */
export function flagLayer(options: SettingOptions): Config {
  const flag = (key: string) =>
    `--${key
      .replace(/^models\./, 'model ')
      .replace(/^fix\./, '')
      .replaceAll('_', '-')}`;
  return validate(configSchema, snakeKeys(options, configSchema.shape), flag);
}

/** Key by key, later layers win. Each file's section for the tier lies just above that file. */
export function settle(files: ConfigFile[], flags: Config, tier?: Tier): Settings {
  const layers = [...files.flatMap(({ config }): Config[] => [config, (tier && config.tiers?.[tier]) || {}]), flags];
  return layers.reduce<Settings>(
    (below, layer) => ({
      ...below,
      ...layer,
      models: { ...below.models, ...layer.models },
      named: { ...below.named, ...layer.named },
      fix: { ...below.fix, ...layer.fix },
    }),
    DEFAULTS,
  );
}

/** Checks every file whole, so that a typo shows even while a flag overrides it. */
export function checkNames(files: ConfigFile[], flags: Config): void {
  const backendNames = backends.map(({ name }) => name);
  const known = unique([...backendNames, ...Object.keys(settle(files, flags).named)]);
  for (const { file, config } of [...files, { file: '', config: flags }]) {
    const check = (what: string, names: string[], allowed: string[]) => {
      const unknown = names.find((name) => !allowed.includes(name));
      if (unknown !== undefined)
        throw new UsageError(`${file && `${file}: `}${unknownName(what, unknown, allowed).message}`);
    };
    for (const { reviewers = [], models = {}, fix = {} } of [config, ...Object.values(config.tiers ?? {})]) {
      check(
        'reviewer',
        [...reviewers, ...Object.keys(models), ...[fix.worker, fix.rescuer].flatMap((name) => name ?? [])],
        known,
      );
    }
    check('reviewer', Object.keys(config.keep_env ?? {}), known);
    check(
      'backend',
      Object.values(config.named ?? {}).flatMap((named) => ('backend' in named ? named.backend : [])),
      backendNames,
    );
  }
}

/** The reverse of `flagLayer`, for flags that were stored. */
export function flagOptions(flags: Config): SettingOptions {
  const camel = (key: string) => key.replace(/_(\w)/g, (_, letter: string) => letter.toUpperCase());
  return Object.fromEntries(Object.entries(flags).map(([key, value]) => [camel(key), value]));
}
