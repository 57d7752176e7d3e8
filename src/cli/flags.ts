// The shared flags that are no options of a review, and how groups of flags are added to a command.
// This file is loaded on every start, so it imports next to nothing.
import { Command, type CommandUnknownOpts, InvalidArgumentError, Option, type OptionValues } from 'commander';
import { FORGES } from '../../schemas/choices.ts';
import { ARGUMENTS } from '../../schemas/options.ts';
import { SEVERITIES } from '../../schemas/severity.ts';
import { flagsNamed, parseNames } from './option-flags.ts';

export const choice = <Flags extends string, const Choices extends readonly string[]>(
  flags: Flags,
  description: string,
  choices: Choices,
) => new Option(flags, description).choices(choices);

export const listFormat = () =>
  choice('--format <format>', 'how to print it (default: text on a terminal, else json)', ['json', 'text']);

export const textFormat = () => choice('--format <format>', 'how to print it (default: text)', ['json', 'text']);

/** An empty list would quietly mean no findings or all of them, as when a shell variable is not set. */
function collectIds(text: string, earlier: string[] = []): string[] {
  const ids = parseNames(text) ?? [];
  if (ids.length === 0) throw new InvalidArgumentError('Give at least one id.');
  return [...earlier, ...ids];
}

export const onlyFlag = (description: string) => new Option('--only <ids>', description).argParser(collectIds);

type FlagsOf<Groups> = Groups extends [Command<[], infer Flags>, ...infer Rest]
  ? Flags & FlagsOf<Rest>
  : Record<never, never>;

/** Adds groups of flags to a command. A group is declared as a command of its own, so that its types are inferred. */
export function withFlags<Args extends unknown[], Own extends OptionValues, Groups extends CommandUnknownOpts[]>(
  command: Command<Args, Own>,
  ...groups: Groups
) {
  for (const option of groups.flatMap(({ options }) => options)) command.addOption(option);
  return command as Command<Args, Own & FlagsOf<Groups>>;
}

/** For the commands that take reviews which are already made. */
export const savedReportFlags = () =>
  new Command()
    .optionsGroup('Output:')
    .option('--dry-run', 'with --post, print what would be posted')
    .option('--target <pr:N>', "with --post, the pull request of a branch's review (default: the one at its commit)")
    .option('--repo <owner/name>', ARGUMENTS.repo.help)
    .option('--no-track', "with --post, do not count the pull request's open findings")
    .optionsGroup('Findings:')
    .addOption(onlyFlag('print or post only these, with commas between'))
    .addOption(choice('--min-severity <severity>', 'print or post only those at this severity or above', SEVERITIES))
    .option('--repo-dir <dir>', 'the repository whose reviews and dismissals count (default: here)');

export const summaryFlags = () =>
  new Command().optionsGroup('Output:').addOption(listFormat()).option('--quiet', ARGUMENTS.quiet.help);

export const ledgerFlags = () =>
  new Command()
    .option('--repo-dir <dir>', 'the repository (default: here)')
    .option('--target <pr:N>', "a pull request's findings")
    .option('--repo <owner/name>', ARGUMENTS.repo.help)
    .addOption(choice('--forge <name>', ARGUMENTS.forge.help, FORGES));

/** For the commands that ask one reviewer about a finding. */
export const modelFlags = () =>
  withFlags(
    new Command().option('--reviewer <name>', 'who is asked (default: the one that raised the finding)'),
    flagsNamed(['models', 'timeout_minutes', 'quiet']),
  );
