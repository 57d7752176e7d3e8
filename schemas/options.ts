// The table of options. The flags, their help, the config schema, the defaults, the arguments of MCP and the library, and
// the reference page all come from it. It is loaded on every start, so it does not import zod.

import { FOCUS_NAMES, FORGES, FORMATS, PANELS, TIERS } from './choices.ts';
import { SEVERITIES } from './severity.ts';

/** Who may set an option, apart from a flag. `user` and `project` are the two config files. */
export type Source = 'user' | 'project' | 'mcp' | 'library';

/** The commands that have a flag: `review` is all that review, `change` is `run` and `fix`, and `loop` is `fix` and `build`. */
export type FlagSet = 'change' | 'review' | 'run' | 'report' | 'loop';

export type OptionEntry = {
  /** The name of its schema in config.ts, or else the values that it can have. */
  kind: string | readonly string[];
  help: string;
  /** An option is closed to every source that is not listed. Open none that runs a command or lifts a safeguard. */
  from: readonly Source[];
  flag?: readonly [usage: string, on: FlagSet, heading: string];
  /** The help of the flag that turns it off. */
  off?: string;
  default?: unknown;
  /** Whether a config may set it for each tier. */
  perTier?: boolean;
  /** A value that a project may give although it is not listed, because that value keeps the safeguard. */
  harmless?: unknown;
  /** Set if a project may not set it because it is each user's choice. */
  personal?: boolean;
  /** The part of the manual that explains it. */
  see?: string;
};

type Table = Record<string, OptionEntry>;

const ANYONE = ['user', 'project', 'mcp', 'library'] as const;
const CONFIGS = ['user', 'project'] as const;
const CALLERS = ['mcp', 'library'] as const;

const CHANGE = 'The change';
const REVIEWERS = 'Reviewers';
const DEPTH = 'Depth';
const SIZE = 'Time and size';
const SAFETY = 'Place and safety';
const OUTPUT = 'Output';
const PANELS_AND_PERSONAS = 'Panels and personas';
const MAGPIE = 'For Magpie';
const LOOP = 'The loop';

/** The options that are keys of a config file. */
export const SETTINGS = {
  reviewers: {
    kind: 'names',
    help: 'who reviews (default: the config, else every installed CLI)',
    from: ANYONE,
    flag: ['--reviewers <a,b>', 'review', REVIEWERS],
    perTier: true,
    see: 'reviewers.md',
  },
  models: {
    kind: 'models',
    help: "each reviewer's model",
    from: ANYONE,
    flag: ['--model <name=model>', 'review', REVIEWERS],
    default: {},
    perTier: true,
  },
  effort: {
    kind: 'effort',
    help: 'reasoning effort, where a CLI has one',
    from: ANYONE,
    flag: ['--effort <level>', 'review', REVIEWERS],
    perTier: true,
  },
  named: {
    kind: 'named',
    help: 'reviewers with their own name, model or command',
    from: CONFIGS,
    default: {},
    see: 'reviewers.md#named-reviewers',
  },
  panel: {
    kind: [...PANELS, 'auto'],
    help: 'which roles the reviewers take; auto is plain, with --deep for a risky change',
    from: ANYONE,
    flag: ['--panel <panel>', 'review', PANELS_AND_PERSONAS],
    default: 'plain',
    perTier: true,
    see: 'panels.md',
  },
  rounds: {
    kind: 'rounds',
    help: 'rounds of personas, 1 to 3',
    from: ANYONE,
    flag: ['--rounds <n>', 'review', PANELS_AND_PERSONAS],
    perTier: true,
    see: 'panels.md#personas',
  },
  deep: {
    kind: 'switch',
    help: 'ask each reviewer again, for what everyone missed',
    from: ANYONE,
    flag: ['--deep', 'review', DEPTH],
    off: 'ask only once, whatever the config says',
    perTier: true,
    see: 'usage.md#a-second-look',
  },
  verify: {
    kind: 'switch',
    help: 'have another vendor try to refute each finding',
    from: ANYONE,
    flag: ['--verify', 'review', DEPTH],
    off: 'do not verify, whatever the config says',
    perTier: true,
    see: 'usage.md#second-opinions',
  },
  prove: {
    kind: 'switch',
    help: 'run a test for each finding, in a sandbox',
    from: ['user', 'library'],
    flag: ['--prove', 'review', DEPTH],
    off: 'do not prove, whatever the config says',
    see: 'proving.md',
  },
  group: {
    kind: 'switch',
    help: 'have a reviewer group findings that are one fault',
    from: ANYONE,
    flag: ['--group', 'review', DEPTH],
    off: 'do not group findings',
    default: true,
    perTier: true,
    see: 'report.md#merging',
  },
  blind: {
    kind: 'switch',
    help: 'withhold the title, body and commit messages',
    from: ANYONE,
    flag: ['--blind', 'review', DEPTH],
    see: 'usage.md#second-opinions',
  },
  guidelines: {
    kind: 'guidelines',
    help: 'the files of standards that reviewers are given, as paths, globs or `{paths, file}`',
    from: [...CONFIGS, 'library'],
    see: 'config.md#guidelines',
  },
  focus: {
    kind: 'focusTexts',
    help: 'further names for --focus, each with its text',
    from: CONFIGS,
    default: {},
    see: 'config.md#focus',
  },
  language: {
    kind: 'language',
    help: 'the language in which findings are written, as a tag such as `ja`',
    from: [...CONFIGS, 'library'],
    see: 'config.md',
  },
  stack: {
    kind: 'switch',
    help: 'compare with the nearest local branch below this one',
    from: ANYONE,
    flag: ['--stack', 'change', CHANGE],
    off: 'compare with the trunk, whatever the config says',
    see: 'usage.md#targets',
  },
  track: {
    kind: 'switch',
    help: 'carry findings over from earlier rounds',
    from: ['user'],
    flag: ['--track', 'run', DEPTH],
    off: 'carry no findings over, from the config or from a pull request',
    personal: true,
    see: 'memory.md#track-findings-as-you-work',
  },
  timeout_minutes: {
    kind: 'minutes',
    help: 'the time that each reviewer gets',
    from: ANYONE,
    flag: ['--timeout-minutes <n>', 'review', SIZE],
    default: 8,
    see: 'usage.md#limits',
  },
  concurrency: {
    kind: 'count',
    help: 'calls at once to each CLI',
    from: ANYONE,
    flag: ['--concurrency <n>', 'review', SIZE],
    default: 3,
    see: 'usage.md#limits',
  },
  quorum: {
    kind: 'count',
    help: 'finish once this many have answered',
    from: ANYONE,
    flag: ['--quorum <n>', 'review', SIZE],
    see: 'reviewers.md',
  },
  brief_kb: {
    kind: 'briefSize',
    help: 'the size of one prompt, at most 900',
    from: ANYONE,
    flag: ['--brief-kb <n>', 'review', SIZE],
    default: 200,
    see: 'usage.md#large-changes',
  },
  max_parts: {
    kind: 'count',
    help: 'split a large diff into at most this many prompts',
    from: ANYONE,
    flag: ['--max-parts <n>', 'review', SIZE],
    default: 4,
    see: 'usage.md#large-changes',
  },
  max_calls: {
    kind: 'count',
    help: 'make at most this many calls, with retries and checks',
    from: ANYONE,
    flag: ['--max-calls <n>', 'run', SIZE],
    see: 'usage.md#know-the-cost',
  },
  exclude: {
    kind: 'globs',
    help: 'leave files out',
    from: ANYONE,
    flag: ['--exclude <glob>', 'review', SIZE],
    default: [],
  },
  include: {
    kind: 'globs',
    help: 'treat files as source',
    from: ANYONE,
    flag: ['--include <glob>', 'review', SIZE],
    default: [],
  },
  secrets: {
    kind: ['mask', 'allow'],
    help: 'whether to hide secrets from reviewers',
    from: ['user', 'library'],
    flag: ['--secrets <mode>', 'review', SAFETY],
    default: 'mask',
    harmless: 'mask',
  },
  allow_filters: {
    kind: 'texts',
    help: 'run this git filter on uncommitted files',
    from: ['user', 'library'],
    flag: ['--allow-filter <name>', 'review', SAFETY],
    see: 'usage.md#targets',
  },
  keep_env: {
    kind: 'variables',
    help: 'for each reviewer, more secrets that it keeps',
    from: ['user'],
    see: 'reviewers.md#which-variables-a-reviewer-gets',
  },
  sandbox: {
    kind: 'sandbox',
    help: 'under `image`, the container that tests run in, and under `mounts`, more folders that they may read',
    from: ['user'],
    see: 'proving.md',
  },
  forges: { kind: 'forges', help: 'which kind of forge each host or URL is', from: ['user'], see: 'pull-requests.md' },
  format: {
    kind: FORMATS,
    help: 'how to print the report',
    from: ['user'],
    flag: ['--format <format>', 'report', OUTPUT],
    personal: true,
    see: 'report.md#formats',
  },
  save: {
    kind: 'switch',
    help: 'keep the review for `show` and `history`',
    from: ['user', 'library'],
    flag: ['--save', 'run', OUTPUT],
    off: 'do not keep the review',
    default: true,
    personal: true,
    see: 'results.md',
  },
  author_may_dismiss: {
    kind: 'switch',
    help: "in the trunk's config, whether a pull request's author may dismiss its findings",
    from: CONFIGS,
    default: true,
    see: 'pull-requests.md#who-may-dismiss',
  },
  version: { kind: 'version', help: "the version of the config's format, which is 1", from: CONFIGS },
  mode: {
    kind: ['on-pr-create', 'on-demand', 'off'],
    help: "read by Magpie's skills, and ignored by this tool",
    from: CONFIGS,
  },
} as const satisfies Table;

/** The keys under `fix` in a config file. */
export const FIX_SETTINGS = {
  worker: {
    kind: 'name',
    help: 'the CLI that edits',
    from: CONFIGS,
    flag: ['--worker <name>', 'loop', LOOP],
    perTier: true,
  },
  worker_model: {
    kind: 'model',
    help: "the worker's model",
    from: CONFIGS,
    flag: ['--worker-model <model>', 'loop', LOOP],
    perTier: true,
  },
  rescuer: {
    kind: 'name',
    help: 'the CLI that takes over after two failed fixes',
    from: CONFIGS,
    flag: ['--rescuer <name>', 'loop', LOOP],
    perTier: true,
  },
  rescuer_model: {
    kind: 'model',
    help: "the rescuer's model",
    from: CONFIGS,
    flag: ['--rescuer-model <model>', 'loop', LOOP],
    perTier: true,
  },
  setup: {
    kind: 'text',
    help: 'run this once in the new worktree',
    from: ['user'],
    flag: ['--setup <command>', 'loop', LOOP],
  },
  test: {
    kind: 'text',
    help: 'run this after each edit; it runs model-written code with your rights',
    from: ['user'],
    flag: ['--test <command>', 'loop', LOOP],
  },
  sandbox: {
    kind: 'switch',
    help: 'run --test in a sandbox instead',
    from: ['user'],
    flag: ['--sandbox', 'loop', LOOP],
  },
  keep_tests: {
    kind: 'switch',
    help: 'commit the test of each reproduced finding with its fix',
    from: CONFIGS,
    flag: ['--keep-tests', 'loop', LOOP],
  },
  blocking: {
    kind: SEVERITIES,
    help: 'what has to be fixed',
    from: CONFIGS,
    flag: ['--blocking <severity>', 'loop', LOOP],
    default: 'high',
  },
  max_rounds: {
    kind: 'count',
    help: 'ask you after this many edits',
    from: CONFIGS,
    flag: ['--max-rounds <n>', 'loop', LOOP],
    default: 6,
  },
  max_minutes: {
    kind: 'minutes',
    help: 'ask you after this long',
    from: CONFIGS,
    flag: ['--max-minutes <n>', 'loop', LOOP],
    default: 60,
  },
  max_tokens: {
    kind: 'count',
    help: 'ask you after this many tokens',
    from: CONFIGS,
    flag: ['--max-tokens <n>', 'loop', LOOP],
    default: 10_000_000,
  },
  allow_same_vendor: {
    kind: 'switch',
    help: "let the worker's vendor review",
    from: ['user'],
    flag: ['--allow-same-vendor', 'loop', LOOP],
    harmless: false,
  },
} as const satisfies Table;

/** The options that belong to one run, and so have no config key. */
export const ARGUMENTS = {
  target: {
    kind: 'text',
    help: "branch (default), worktree, staged, commit:REV, range:A..B, diff:PATH, diff:-, pr:N or a PR's URL",
    from: CALLERS,
    flag: ['--target <target>', 'change', CHANGE],
  },
  diff: { kind: 'text', help: 'the text of a patch, in place of a target', from: CALLERS },
  paths: { kind: 'texts', help: 'review only these files and folders of the change', from: CALLERS },
  base: {
    kind: 'text',
    help: 'compare with this (default: the trunk)',
    from: CALLERS,
    flag: ['--base <rev>', 'change', CHANGE],
  },
  title: { kind: 'text', help: "the change's title", from: CALLERS, flag: ['--title <text>', 'change', CHANGE] },
  body: { kind: 'text', help: "the change's description", from: CALLERS, flag: ['--body <text>', 'change', CHANGE] },
  body_file: {
    kind: 'text',
    help: 'read the description from this file',
    from: ['library'],
    flag: ['--body-file <path>', 'change', CHANGE],
  },
  repo: {
    kind: 'text',
    help: 'the repository of pr:N (default: from the remotes)',
    from: CALLERS,
    flag: ['--repo <owner/name>', 'run', CHANGE],
  },
  self: {
    kind: 'text',
    help: 'the calling CLI, which is skipped',
    from: CALLERS,
    flag: ['--self <name|none>', 'review', REVIEWERS],
  },
  tier: {
    kind: TIERS,
    help: "set the change's level of risk yourself",
    from: CALLERS,
    flag: ['--tier <tier>', 'review', PANELS_AND_PERSONAS],
  },
  focus: {
    kind: 'texts',
    help: `look hardest at ${FOCUS_NAMES.join(', ')}, or a name from the config`,
    from: CALLERS,
    flag: ['--focus <name>', 'review', DEPTH],
  },
  seed: {
    kind: 'text',
    help: 'redraw the personas',
    from: CALLERS,
    flag: ['--seed <text>', 'run', PANELS_AND_PERSONAS],
  },
  scout: {
    kind: 'switch',
    help: 'find outside personas by web search',
    from: CALLERS,
    flag: ['--scout', 'run', PANELS_AND_PERSONAS],
  },
  full: {
    kind: 'switch',
    help: 'with --track or a pull request, send the whole change again',
    from: [],
    flag: ['--full', 'run', DEPTH],
  },
  shard: {
    kind: 'shard',
    help: 'review every nth part of the diff, from the ith',
    from: ['library'],
    flag: ['--shard <i/n>', 'run', SIZE],
  },
  repo_dir: {
    kind: 'text',
    help: 'the repository (default: here)',
    from: CALLERS,
    flag: ['--repo-dir <dir>', 'review', SAFETY],
  },
  project_root: {
    kind: 'text',
    help: "where the project's config is",
    from: ['library'],
    flag: ['--project-root <dir>', 'review', MAGPIE],
  },
  allow_tracker_checkout: {
    kind: 'switch',
    help: "review in a Magpie project's private tracker",
    from: ['library'],
    flag: ['--allow-tracker-checkout', 'review', MAGPIE],
  },
  output: {
    kind: 'text',
    help: 'write the report here, not to stdout',
    from: [],
    flag: ['--output <file>', 'report', OUTPUT],
  },
  post: {
    kind: 'switch',
    help: 'post it on the pull request, as a comment',
    from: [],
    flag: ['--post', 'report', OUTPUT],
  },
  forge: {
    kind: FORGES,
    help: "what a pull request's host is, if its name does not tell",
    from: ['library'],
    flag: ['--forge <name>', 'report', OUTPUT],
  },
  fail_on: {
    kind: SEVERITIES,
    help: 'exit 1 at this severity or above, 3 on a gap',
    from: [],
    flag: ['--fail-on <severity>', 'report', OUTPUT],
  },
  dry_run: { kind: 'switch', help: 'show who would be sent what', from: [], flag: ['--dry-run', 'run', OUTPUT] },
  quiet: { kind: 'switch', help: 'print no progress on stderr', from: [], flag: ['--quiet', 'run', OUTPUT] },
} as const satisfies Table;

/** The order of the headings in help. */
export const HEADINGS = [LOOP, CHANGE, REVIEWERS, DEPTH, SIZE, SAFETY, OUTPUT, PANELS_AND_PERSONAS, MAGPIE];

export const optionsIn = (table: Table) => Object.entries(table);

export const camelCase = (key: string) => key.replace(/_(\w)/g, (_, letter: string) => letter.toUpperCase());
