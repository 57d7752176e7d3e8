// The options that set how a review runs, and their conversion to and from config keys.

import { type Panel, TIERS, type Tier } from '../../schemas/choices.ts';
import { type Config, configSchema } from '../../schemas/config.ts';
import { UsageError } from '../platform/errors.ts';
import { unknownName, validate } from '../platform/validate.ts';

/** The options that a config file can set too. There, their names are in snake case. */
export type SettingOptions = {
  reviewers?: string[];
  models?: Record<string, string>;
  effort?: string;
  timeoutMinutes?: number;
  concurrency?: number;
  quorum?: number;
  briefKb?: number;
  maxParts?: number;
  maxCalls?: number;
  exclude?: string[];
  include?: string[];
  panel?: Panel | 'auto';
  rounds?: number;
  verify?: boolean;
  group?: boolean;
  prove?: boolean;
  /** Keep the review in the state folder, and honour the dismissals there. The library does so only if this is true. */
  save?: boolean;
  guidelines?: string[];
  blind?: boolean;
  secrets?: 'mask' | 'allow';
  allowFilters?: string[];
};

/** The options that belong to one run, and so have no config key. */
export type FlagOnlyOptions = {
  shard?: { index: number; count: number };
  tier?: Tier;
  seed?: string;
  scout?: boolean;
};

/** The names of what reviewers should look at most closely. The config key of this name defines further names. */
export type FocusOption = { focus?: string[] };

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
export function configToOptions(config: Config): SettingOptions {
  const camelCase = (key: string) => key.replace(/_(\w)/g, (_, letter: string) => letter.toUpperCase());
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
