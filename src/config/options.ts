// The options that set how a review runs, and their conversion to and from config keys.

import { TIERS } from '../../schemas/choices.ts';
import { type AsOptions, type Config, configSchema, type OpenTo, type ValuesOf } from '../../schemas/config.ts';
import { type ARGUMENTS, camelCase, type SETTINGS } from '../../schemas/options.ts';
import { UsageError } from '../platform/errors.ts';
import { unknownName, validate } from '../platform/validate.ts';

/** The options that a config file can set too. There, their names are in snake case. */
export type SettingOptions = AsOptions<ValuesOf<OpenTo<typeof SETTINGS, 'library'>>>;

/** The options that belong to one run, and so have no config key. */
export type RunOptions = AsOptions<ValuesOf<OpenTo<typeof ARGUMENTS, 'library'>>>;

/** Those of them that planning reads beside the settings. */
export type FlagOnlyOptions = Pick<RunOptions, 'shard' | 'tier' | 'seed' | 'scout'>;

/** Turns options into one more layer of config, checked by the same schema as a file. */
export function optionsToConfig(options: SettingOptions): Config {
  const flagFor = (key: string) =>
    `--${key
      .replace(/^models\./, 'model ')
      .replace(/^fix\./, '')
      .replaceAll('_', '-')}`;
  return validate(configSchema, pickAsSnakeCase({ ...options, focus: undefined }, configSchema.shape), flagFor);
}

/** The reverse of `optionsToConfig`, for flags that were stored or that came over MCP. */
export function configToOptions(config: object): SettingOptions {
  return Object.fromEntries(Object.entries(config).map(([key, value]) => [camelCase(key), value]));
}

/** The options that are set and that have a key in `shape`, under that key. */
export function pickAsSnakeCase(options: object, shape: object): Record<string, unknown> {
  const snakeCase = (key: string) => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  const entries = Object.entries(options).map(([key, value]): [string, unknown] => [snakeCase(key), value]);
  return Object.fromEntries(entries.filter(([key, value]) => key in shape && value !== undefined));
}

export function pickFlagOnlyOptions({ shard, tier, seed, scout }: FlagOnlyOptions): FlagOnlyOptions {
  const { index = 1, count = 1 } = shard ?? {};
  if (!Number.isInteger(index) || !Number.isInteger(count) || index < 1 || index > count) {
    throw new UsageError('--shard takes I/N with I from 1 to N, such as 2/4');
  }
  if (tier !== undefined && !TIERS.includes(tier)) throw unknownName('tier', tier, TIERS);
  return { shard, tier, seed, scout };
}
