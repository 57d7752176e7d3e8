// Makes commander's flags from the table in schemas/options.ts. This file is loaded on every start, so it imports next to
// nothing.

import { Command, InvalidArgumentError, Option } from 'commander';
import type { AsOptions, ValuesOf } from '../../schemas/config.ts';
import {
  ARGUMENTS,
  camelCase,
  FIX_SETTINGS,
  type FlagSet,
  HEADINGS,
  type OptionEntry,
  optionsIn,
  SETTINGS,
} from '../../schemas/options.ts';
import { formatCount } from '../platform/text.ts';

type ValuesOn<Table, Sets> = AsOptions<ValuesOf<Table, { flag: readonly [string, Sets, string] }>>;

/** The values of the flags in some sets, as commander parses them. */
export type FlagsOn<Sets extends FlagSet> = ValuesOn<typeof SETTINGS, Sets> &
  ValuesOn<typeof FIX_SETTINGS, Sets> &
  ValuesOn<typeof ARGUMENTS, Sets>;

// They are in the order of their headings, and `--target` comes first under its own.
const FLAGS = [SETTINGS, FIX_SETTINGS, ARGUMENTS]
  .flatMap(optionsIn)
  .flatMap(([key, entry]) => (entry.flag ? { key, entry, flag: entry.flag } : []))
  .sort(
    (a, b) =>
      HEADINGS.indexOf(a.flag[2]) - HEADINGS.indexOf(b.flag[2]) ||
      Number(b.key === 'target') - Number(a.key === 'target'),
  );

/** A group for `withFlags`. `help` replaces the help of the options that mean something narrower for one command. */
export function tableFlags<const Sets extends FlagSet>(sets: Sets[], help: Record<string, string> = {}) {
  const group = new Command();
  for (const {
    key,
    entry,
    flag: [usage, , heading],
  } of FLAGS.filter(({ flag }) => sets.some((set) => set === flag[1]))) {
    group.addOption(toOption(key, { ...entry, help: help[key] ?? entry.help }).helpGroup(`${heading}:`));
    if (entry.off) group.addOption(new Option(usage.replace('--', '--no-'), entry.off).helpGroup(`${heading}:`));
  }
  return group as unknown as Command<[], FlagsOn<Sets>>;
}

/** A group of single options, for a command that does not review. */
export function flagsNamed<const Keys extends keyof typeof SETTINGS | keyof typeof ARGUMENTS>(keys: Keys[]) {
  const table = { ...SETTINGS, ...ARGUMENTS };
  const group = new Command();
  for (const key of keys) group.addOption(toOption(key, table[key]));
  return group as unknown as Command<[], ValuesOn<Pick<typeof table, Keys>, FlagSet>>;
}

function toOption(key: string, { kind, help, flag, default: value }: OptionEntry): Option {
  const [usage = ''] = flag ?? [];
  const repeated = typeof kind === 'string' ? REPEATED[kind] : undefined;
  const option = new Option(usage, `${help}${repeated ? '; repeatable' : defaultNote(value)}`);
  // A repeatable flag is in the singular, and its option in the plural.
  option.attributeName = () => camelCase(key);
  if (typeof kind !== 'string') return option.choices(kind);
  const parse = repeated ?? (usage.endsWith('<n>') ? parseNumber : PARSERS[kind]);
  return parse ? option.argParser(parse as (text: string) => unknown) : option;
}

function defaultNote(value: unknown): string {
  if (value === true) return ' (default)';
  if (typeof value === 'number') return ` (default: ${formatCount(value)})`;
  return typeof value === 'string' ? ` (default: ${value})` : '';
}

function parseNumber(text: string): number {
  if (!text.trim() || Number.isNaN(Number(text))) throw new InvalidArgumentError('Give a number.');
  return Number(text);
}

/** As in Magpie, an empty value leaves the choice to the config, and a lone comma means nobody. */
export const parseNames = (text: string | undefined) =>
  text
    ? text
        .split(',')
        .map((name) => name.trim())
        .filter(Boolean)
    : undefined;

function parseShard(text: string) {
  const [, index, count] = /^(\d+)\/(\d+)$/.exec(text) ?? [];
  return { index: Number(index), count: Number(count) };
}

const collect = (value: string, earlier: string[] = []) => [...earlier, value];

function collectModels(text: string, earlier: Record<string, string> = {}) {
  const [, name, value] = /^([^=]+)=(.*)$/.exec(text) ?? [];
  if (!name || value === undefined) throw new InvalidArgumentError('Write it as REVIEWER=MODEL, such as claude=opus.');
  return { ...earlier, [name]: value };
}

type Parser = (text: string, earlier: never) => unknown;

const PARSERS: Record<string, Parser | undefined> = { names: parseNames, shard: parseShard };
const REPEATED: Record<string, Parser | undefined> = { texts: collect, globs: collect, models: collectModels };
