// Writes docs/reference.md from the declarations that `--help` prints. To update it: npm test -- reference -u
import type { CommandUnknownOpts, Option } from 'commander';
import { expect, test } from 'vitest';
import { FIX_SETTINGS, type OptionEntry, optionsIn, SETTINGS } from '../../schemas/options.ts';
import { createProgram } from '../../src/cli/program.ts';
import { unique } from '../../src/platform/lists.ts';

const INTRODUCTION = `# Reference

This page lists every command and flag, as \`--help\` does, and then every config key. For the flags that most people need, pass \`-h\`. Every command also takes \`--verbose\`, which logs each step to stderr. Wherever an id is wanted, any start of it that is unique is enough. See also the [exit codes](usage.md#exit-codes).`;

const leaves = (command: CommandUnknownOpts): CommandUnknownOpts[] =>
  command.commands.length > 0 ? command.commands.flatMap(leaves) : [command];

const nameOf = ({ parent }: CommandUnknownOpts, name: string) => (parent?.parent ? `${parent.name()} ${name}` : name);

const sentence = (text: string) => `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;

const row = (name: string, meaning: string) => `| \`${name.replaceAll('|', '\\|')}\` | ${meaning} |`;

const flagRow = ({ flags, description, argChoices }: Option) =>
  row(flags, description + (argChoices ? `; one of ${argChoices.map((choice) => `\`${choice}\``).join(', ')}` : ''));

function keyRow(key: string, { help, kind, default: value, from, perTier, see }: OptionEntry): string {
  const meaning =
    help.replace(/ \(default.*/, '') +
    (typeof kind === 'string' ? '' : `; one of ${kind.map((choice) => `\`${choice}\``).join(', ')}`);
  const where = [from.includes('project') && 'project', perTier && 'tier', from.includes('mcp') && 'MCP'].filter(
    Boolean,
  );
  const shown = value === undefined || typeof value === 'object' ? '' : JSON.stringify(value).replaceAll('"', '');
  return row(key, [see ? `${meaning} ([more](${see}))` : meaning, shown, where.join(', ')].join(' | '));
}

const configKeys = () => [
  '## Config keys',
  "Your own [config](config.md) can set every key. The last column says where else it can be set: in a project's config, for one [tier](panels.md) under `tiers`, or as an argument over MCP.",
  [
    '| Key | Meaning | Default | Also in |',
    '| --- | --- | --- | --- |',
    ...optionsIn(SETTINGS).map(([key, entry]) => keyRow(key, entry)),
    ...optionsIn(FIX_SETTINGS).map(([key, entry]) => keyRow(`fix.${key}`, entry)),
  ].join('\n'),
];

test('the reference has every command, flag and config key', async () => {
  const firstListedUnder = new Map<string, string>();
  const sections = leaves(createProgram(async () => {}, process)).map((command) => {
    const name = nameOf(command, command.name());
    const options = command.options.filter(({ long }) => long && !['--verbose', '--version'].includes(long));
    // A flag that several commands share is explained under the first of them, unless that would leave little to read here.
    const sourceOf = (option: Option) => (options.length > 4 ? firstListedUnder.get(flagRow(option)) : undefined);
    const own = options.filter((option) => !sourceOf(option));
    const shared = unique(options.flatMap((option) => sourceOf(option) ?? [])).map((source) => {
      const flags = options.filter((option) => sourceOf(option) === source).map(({ long }) => `\`${long}\``);
      return `As for [\`${source}\`](#${source.replace(' ', '-')}), it takes ${flags.join(', ')}.`;
    });
    for (const option of own) firstListedUnder.set(flagRow(option), firstListedUnder.get(flagRow(option)) ?? name);
    const rows = [
      ...command.registeredArguments
        .filter(({ description }) => description)
        .map((one) => row(one.name(), one.description)),
      ...own.map(flagRow),
    ];
    return [
      `## ${name}`,
      `\`adversarial-review ${`${name} ${command.usage().replace('[options]', '').trim()}`.trim()}\`: ${sentence(command.description())}`,
      rows.length > 0 && ['| Flag or argument | Meaning |', '| --- | --- |', ...rows].join('\n'),
      shared.join(' '),
    ];
  });
  const page = `${[INTRODUCTION, ...sections.flat(), ...configKeys()].filter(Boolean).join('\n\n')}\n`;
  await expect(page).toMatchFileSnapshot('../../docs/reference.md');
});
