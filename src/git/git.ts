import type { Env } from '../../backends/backend.ts';
import { timedOut } from '../platform/deadline.ts';
import { UsageError } from '../platform/errors.ts';
import { findProgram } from '../platform/find-program.ts';
import { type Result, type RunOptions, run } from '../platform/process.ts';
import { MB, size } from '../platform/read-text.ts';
import { clip, oneLine } from '../platform/text.ts';

export const DIFF_LIMIT = 100 * MB;

type Call = Partial<RunOptions>;

/** git, bound to one repository. Nothing run through it starts a hook, a file monitor or a prompt. */
export type Git = {
  /** The output, less its final newline. A failure throws. */
  (args: string[], call?: Call): Promise<string>;
  /** For a question whose answer may be no. */
  maybe(args: string[], call?: Call): Promise<string | undefined>;
  /** For a command whose output is separated by NULs. */
  list(args: string[], call?: Call): Promise<string[]>;
  attempt(args: string[], call?: Call): Promise<Result>;
};

export function gitIn(place: RunOptions, leading: string[] = []): Git {
  const attempt: Git['attempt'] = (args, call) =>
    runTool('git', [...SAFE, ...leading, ...args], {
      ...place,
      ...call,
      env: { ...place.env, LC_ALL: 'C', GIT_OPTIONAL_LOCKS: '0', GIT_TERMINAL_PROMPT: '0', ...call?.env },
    });
  const textOf = ({ stdout }: Result) => stdout.toString().replace(/\n$/, '');
  const git = async (args: string[], call?: Call) => {
    const result = await attempt(args, call);
    if (result.exit === 0) return textOf(result);
    const hint = /unable to write|No space left/.test(result.stderr)
      ? '; if the disk is full, make room or set TMPDIR'
      : '';
    throw new UsageError(`git failed: ${clip(oneLine(result.stderr), 300)}${hint}`);
  };
  return Object.assign(git, {
    attempt,
    maybe: (args: string[], call?: Call) =>
      attempt(args, call).then((result) => (result.exit === 0 ? textOf(result) : undefined)),
    list: async (args: string[], call?: Call) => (await git(args, call)).split('\0').slice(0, -1),
  });
}

/** One attribute's value for each of the paths. With `index`, only that index file's attributes count. */
export async function attributeOf(git: Git, name: string, paths: string[], index?: string): Promise<string[]> {
  const listed = await git.list(['check-attr', ...(index ? ['--cached'] : []), '-z', '--stdin', name], {
    env: index ? { GIT_INDEX_FILE: index } : {},
    input: nulSeparated(paths),
  });
  return paths.map((_, at) => listed[at * 3 + 2] ?? '');
}

/** Config for one command, passed in the environment, where a key may hold any character. */
export function configEnv(settings: [string, string][], inherited: Env = {}): Env {
  const first = Number(inherited.GIT_CONFIG_COUNT) || 0;
  const variables = settings.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${first + index}`, key],
    [`GIT_CONFIG_VALUE_${first + index}`, value],
  ]);
  return { ...Object.fromEntries(variables), GIT_CONFIG_COUNT: `${first + settings.length}` };
}

const SAFE = ['core.hooksPath=/dev/null', 'core.fsmonitor=false', 'gc.auto=0', 'maintenance.auto=false'].flatMap(
  (setting) => ['-c', setting],
);

// Git sets these for its hooks, and they would send every call to the hook's repository.
const POINTS_AT_A_REPOSITORY =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|NAMESPACE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|QUARANTINE_PATH|\w+_PATHSPECS)$/;

export const without = (env: Env, names: RegExp): Env =>
  Object.fromEntries(Object.entries(env).filter(([name]) => !names.test(name)));

export const outsideHooks = (env: Env) => without(env, POINTS_AT_A_REPOSITORY);

export const nulSeparated = (items: string[]) => items.map((item) => `${item}\0`).join('');

/** Runs git or gh. Not getting an exit code from them is the user's to fix. */
export async function runTool(name: 'git' | 'gh', args: string[], options: RunOptions): Promise<Result> {
  const file = findProgram(name, options.env);
  if (!file) throw new UsageError(`${name} is not on PATH; install it`);
  const result = await run(file, args, { maxBytes: DIFF_LIMIT, ...options });
  if (result.ending === 'unstarted') throw new UsageError(`cannot start ${name}: ${result.stderr}`);
  if (result.ending === 'overflowed') {
    throw new UsageError(`the change is over the limit of ${size(DIFF_LIMIT)}; review it in smaller ranges`);
  }
  if (result.ending === 'stopped' && options.signal && timedOut(options.signal)) {
    throw new UsageError(`${name} did not finish in time; pass --timeout-minutes to allow it longer`);
  }
  options.signal?.throwIfAborted();
  return result;
}
