// Makes zod schemas and types of the table in options.ts. Flags are checked against the same schema as a config file.

import * as z from 'zod';
import { FORGES, TIERS } from './choices.ts';
import { FIX_SETTINGS, type OptionEntry, optionsIn, SETTINGS, type Source } from './options.ts';

const count = z.int().positive();
// Node's timers overflow after 24 days.
const minutes = z.number().positive().max(10_000);
const globs = z.array(z.string().regex(/^[^!]/, 'must be a glob, and cannot start with "!"'));
const name = z.string().regex(/^\w[\w.-]*$/, 'use letters, digits, dots and dashes');
// These reach a CLI's command line, where a leading dash would make them an option.
const model = z.string().regex(/^[^\s\p{Cc}-]\P{Cc}*$/u, 'must be a model name');
const effort = z.string().regex(/^[a-z][a-z-]*$/, 'must be a level such as low, medium or high');
const repositoryPath = z.string().regex(/^(?!\/|(.*\/)?\.\.(\/|$))\P{Cc}+$/u, 'must be a path inside the repository');

const traits = z.strictObject({ vendor: name, timeout_minutes: minutes }).partial();
const namedBackend = traits.extend({ backend: z.string(), model: model.optional(), effort: effort.optional() });
const namedCommand = traits.extend({ command: z.array(z.string()).min(1) });

/** The kinds of value that an option can have. */
const KINDS = {
  switch: z.boolean(),
  text: z.string(),
  texts: z.array(z.string()),
  names: z.array(z.string()),
  count,
  minutes,
  globs,
  name,
  model,
  effort,
  models: z.record(
    z.string(),
    z.union([model, z.literal('')], 'must be a model name; quote one that looks like a number'),
  ),
  named: z.record(
    name,
    z.union([namedBackend, namedCommand], 'needs either `backend` or a `command` list, and no unknown key'),
  ),
  rounds: count.max(3),
  briefSize: z.number().min(1).max(900),
  guidelines: z.array(
    z.union(
      [repositoryPath, z.strictObject({ paths: globs.min(1), file: repositoryPath })],
      'must be a path inside the repository, or `{paths: [GLOB], file: PATH}`',
    ),
  ),
  language: z.string().regex(/^[a-z]{2,3}(-[a-z\d]{2,8}){0,3}$/i, 'must be a language tag such as ja or pt-BR'),
  focusTexts: z.record(name, z.string().trim().min(1).max(4000)),
  sandbox: z
    .strictObject({
      mounts: z.array(z.string().regex(/^~?\//, 'must start with / or ~/')),
      image: z.string().regex(/^\w[\w.:/@-]*$/, 'must be the name of an image'),
    })
    .partial(),
  forges: z.record(z.string(), z.enum(FORGES)),
  variables: z.record(z.string(), z.array(z.string())),
  shard: z.object({ index: z.int(), count: z.int() }),
  version: z.literal(1),
};

type Entry = OptionEntry & { kind: keyof typeof KINDS | readonly string[] };

type ValueOf<E> = E extends { kind: infer Kind }
  ? Kind extends keyof typeof KINDS
    ? z.infer<(typeof KINDS)[Kind]>
    : Kind extends readonly (infer Choice)[]
      ? Choice
      : never
  : never;

/** The keys of a table whose entries look like `Like`, each with the type of its value. */
export type ValuesOf<Table, Like = unknown> = {
  -readonly [Key in keyof Table as Table[Key] extends Like ? Key : never]: ValueOf<Table[Key]>;
};

/** The entries of a table that one source may set. */
export type OpenTo<Table, Who extends Source> = {
  [Key in keyof Table as Table[Key] extends { from: readonly (infer From)[] }
    ? Who extends From
      ? Key
      : never
    : never]: Table[Key];
};

type CamelCase<Key> = Key extends `${infer Start}_${infer Rest}`
  ? `${Start}${Capitalize<CamelCase<Rest>>}`
  : Key & string;

/** As flags and the library have them: each optional, and in camel case. */
export type AsOptions<Values> = { [Key in keyof Values as CamelCase<Key>]?: Values[Key] };

type Shape<Values> = { [Key in keyof Values]: z.ZodOptional<z.ZodType<Values[Key]>> };

function shapeOf<Values>(table: Record<string, Entry>, isWanted: (entry: OptionEntry) => unknown = () => true) {
  const schemaOf = ({ kind }: Entry) => (typeof kind === 'string' ? KINDS[kind as keyof typeof KINDS] : z.enum(kind));
  const wanted = Object.entries(table).filter(([, entry]) => isWanted(entry));
  const shape: object = Object.fromEntries(
    wanted.map(([key, entry]) => [key, schemaOf(entry).describe(entry.help).optional()]),
  );
  return shape as Shape<Values>;
}

export const shapeOpenTo = <Table extends Record<string, Entry>, Who extends Source>(table: Table, source: Who) =>
  shapeOf<ValuesOf<OpenTo<Table, Who>>>(table, ({ from }) => from.includes(source));

const shapePerTier = <Table extends Record<string, Entry>>(table: Table) =>
  shapeOf<ValuesOf<Table, { perTier: true }>>(table, ({ perTier }) => perTier);

export const defaultsOf = <Table extends Record<string, Entry>>(table: Table) =>
  Object.fromEntries(
    optionsIn(table).flatMap(([key, entry]) => ('default' in entry ? [[key, entry.default]] : [])),
  ) as ValuesOf<Table, { default: unknown }>;

const tierSchema = z.strictObject({
  paths: globs.optional(),
  ...shapePerTier(SETTINGS),
  fix: z.strictObject(shapePerTier(FIX_SETTINGS)).optional(),
});

export const configSchema = z.strictObject({
  ...shapeOpenTo(SETTINGS, 'user'),
  tiers: z.partialRecord(z.enum(TIERS), tierSchema).optional(),
  fix: z.strictObject(shapeOpenTo(FIX_SETTINGS, 'user')).optional(),
});
export type Config = z.infer<typeof configSchema>;
