// The flags that several commands share. This file is loaded on every start, so it imports next to nothing.
import { Command, type CommandUnknownOpts, InvalidArgumentError, Option, type OptionValues } from 'commander';
import { FOCUS_NAMES, FORGES, FORMATS, type Format, PANELS, TIERS } from '../../schemas/choices.ts';
import { SEVERITIES } from '../../schemas/severity.ts';
import type { ReviewOptions } from '../request.ts';

export const choice = <Flags extends string, const Choices extends readonly string[]>(
  flags: Flags,
  description: string,
  choices: Choices,
) => new Option(flags, description).choices(choices);

export const listFormat = () =>
  choice('--format <format>', 'how to print it (default: text on a terminal, else json)', ['json', 'text']);

const forgeFlag = () => choice('--forge <name>', "what a pull request's host is, if its name does not tell", FORGES);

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

/** An empty list would quietly mean no findings or all of them, as when a shell variable is not set. */
function collectIds(text: string, earlier: string[] = []): string[] {
  const ids = parseNames(text) ?? [];
  if (ids.length === 0) throw new InvalidArgumentError('Give at least one id.');
  return [...earlier, ...ids];
}

export const onlyFlag = (description: string) => new Option('--only <ids>', description).argParser(collectIds);

const collect = (value: string, earlier: string[] = []) => [...earlier, value];

function collectModels(text: string, earlier: Record<string, string> = {}) {
  const [, name, value] = /^([^=]+)=(.*)$/.exec(text) ?? [];
  if (!name || value === undefined) throw new InvalidArgumentError('Write it as REVIEWER=MODEL, such as claude=opus.');
  return { ...earlier, [name]: value };
}

/** The review flags, as commander parses them. */
export type ReviewFlags = Omit<ReviewOptions, 'reviewers'> & {
  reviewers?: string;
  model?: Record<string, string>;
  allowFilter?: string[];
};

export const toReviewOptions = ({ reviewers, model, allowFilter, ...flags }: ReviewFlags): ReviewOptions => ({
  ...flags,
  reviewers: parseNames(reviewers),
  models: model,
  allowFilters: allowFilter,
});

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

export const changeFlags = (targets: string) =>
  new Command()
    .optionsGroup('The change:')
    .option('--target <target>', targets)
    .option('--base <rev>', 'compare with this (default: the trunk)')
    .option('--title <text>', "the change's title")
    .option('--body <text>', "the change's description")
    .option('--body-file <path>', 'read the description from this file');

export const reviewFlags = () =>
  new Command()
    .optionsGroup('Reviewers:')
    .option('--reviewers <a,b>', 'who reviews (default: the config, else every installed CLI)')
    .option('--model <name=model>', "one reviewer's model; repeatable", collectModels)
    .option('--effort <level>', 'reasoning effort, where a CLI has one')
    .option('--self <name|none>', 'the calling CLI, which is skipped')
    .optionsGroup('Depth:')
    .addOption(choice('--panel <panel>', 'which roles the reviewers take (default: plain)', [...PANELS, 'auto']))
    .addOption(choice('--tier <tier>', "set the change's level of risk yourself", TIERS))
    .option('--rounds <n>', 'rounds of personas, 1 to 3', parseNumber)
    .option('--verify', 'have another vendor try to refute each finding')
    .option('--no-verify', 'do not verify, whatever the config says')
    .option('--prove', 'run a test for each finding, in a sandbox')
    .option('--no-prove', 'do not prove, whatever the config says')
    .option('--group', 'have a reviewer group findings that are one fault (default)')
    .option('--no-group', 'do not group findings')
    .option(
      '--focus <name>',
      `look hardest at ${FOCUS_NAMES.join(', ')}, or a name from the config; repeatable`,
      collect,
    )
    .option('--blind', 'withhold the title, body and commit messages')
    .optionsGroup('Time and size:')
    .option('--timeout-minutes <n>', 'the time that each reviewer gets (default: 8)', parseNumber)
    .option('--concurrency <n>', 'calls at once to each CLI (default: 3)', parseNumber)
    .option('--quorum <n>', 'finish once this many have answered', parseNumber)
    .option('--brief-kb <n>', 'the size of one prompt (default: 200)', parseNumber)
    .option('--max-parts <n>', 'split a large diff into at most this many prompts (default: 4)', parseNumber)
    .option('--exclude <glob>', 'leave files out; repeatable', collect)
    .option('--include <glob>', 'treat files as source; repeatable', collect)
    .optionsGroup('Place and safety:')
    .option('--repo-dir <dir>', 'the repository (default: here)')
    .option('--project-root <dir>', "where the project's config is")
    .addOption(choice('--secrets <mode>', 'whether to hide secrets from reviewers (default: mask)', ['mask', 'allow']))
    .option('--allow-filter <name>', 'run this git filter on uncommitted files; repeatable', collect)
    .option('--allow-tracker-checkout', "review in a Magpie project's private tracker");

export const reportFlags = (defaultFormat: Format = 'json') =>
  new Command()
    .optionsGroup('Output:')
    .addOption(choice('--format <format>', `how to print the report (default: ${defaultFormat})`, FORMATS))
    .option('--output <file>', 'write the report here, not to stdout')
    .option('--post', 'post it on the pull request, as a comment')
    .addOption(forgeFlag())
    .addOption(choice('--fail-on <severity>', 'exit 1 at this severity or above, 3 on a gap', SEVERITIES));

/** For the commands that take reviews which are already made. */
export const savedReportFlags = () =>
  new Command()
    .optionsGroup('Output:')
    .option('--dry-run', 'with --post, print what would be posted')
    .optionsGroup('Findings:')
    .addOption(onlyFlag('print or post only these, with commas between'))
    .addOption(choice('--min-severity <severity>', 'print or post only those at this severity or above', SEVERITIES))
    .option('--repo-dir <dir>', 'the repository whose reviews and dismissals count (default: here)');

export const loopFlags = () =>
  new Command()
    .optionsGroup('The loop:')
    .option('--worker <name>', 'the CLI that edits')
    .option('--worker-model <model>', "the worker's model")
    .option('--rescuer <name>', 'the CLI that takes over after two failed fixes')
    .option('--rescuer-model <model>', "the rescuer's model")
    .option('--setup <command>', 'run this once in the new worktree')
    .option('--test <command>', 'run this after each edit; it runs model-written code with your rights')
    .option('--sandbox', 'run --test in a sandbox instead')
    .addOption(choice('--blocking <severity>', 'what has to be fixed (default: high)', SEVERITIES))
    .option('--max-rounds <n>', 'ask you after this many edits (default: 6)', parseNumber)
    .option('--max-minutes <n>', 'ask you after this long (default: 60)', parseNumber)
    .option('--max-tokens <n>', 'ask you after this many tokens (default: 10 million)', parseNumber)
    .option('--allow-same-vendor', "let the worker's vendor review");

export const summaryFlags = () =>
  new Command().optionsGroup('Output:').addOption(listFormat()).option('--quiet', 'print no progress on stderr');

export const ledgerFlags = () =>
  new Command()
    .option('--repo-dir <dir>', 'the repository (default: here)')
    .option('--target <pr:N>', "a pull request's findings")
    .option('--repo <owner/name>', 'the repository of pr:N (default: from the remotes)')
    .addOption(forgeFlag());

export const runOnlyFlags = () =>
  new Command()
    .optionsGroup('The change:')
    .option('--repo <owner/name>', 'the repository of pr:N (default: from the remotes)')
    .optionsGroup('Depth:')

    .option('--seed <text>', 'redraw the personas')
    .option('--scout', 'find outside personas by web search')
    .option('--track', 'carry findings over from earlier rounds')
    .option('--no-track', 'do not track, whatever the config says')
    .option('--full', 'with --track, send the whole change again')
    .optionsGroup('Time and size:')
    .option('--max-calls <n>', 'make at most this many calls, with retries and checks', parseNumber)
    .option('--shard <i/n>', 'review every nth part of the diff, from the ith', parseShard)
    .optionsGroup('Output:')
    .option('--dry-run', 'show who would be sent what')
    .option('--save', 'keep the review for `show` and `history` (default)')
    .option('--no-save', 'do not keep the review')
    .option('--quiet', 'print no progress on stderr');
