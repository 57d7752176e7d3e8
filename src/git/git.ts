// The one wrapper around git. Nothing that is run through it starts a hook, a file monitor or a prompt.
import { type Env, withoutVariables } from '../platform/env.ts';
import { UsageError } from '../platform/errors.ts';
import type { ProcessOptions, ProcessResult } from '../platform/process.ts';
import { runTool } from '../platform/run-tool.ts';
import { clip, oneLine } from '../platform/text.ts';

type CallOptions = Partial<ProcessOptions>;

/** git, bound to one repository. */
export type Git = {
  /** Returns the output without its final newline, and throws if git fails. */
  (args: string[], options?: CallOptions): Promise<string>;
  /** The same, but returns undefined if git fails. */
  maybe(args: string[], options?: CallOptions): Promise<string | undefined>;
  /** Returns the entries of an output that is separated by NULs, and throws if git fails. */
  list(args: string[], options?: CallOptions): Promise<string[]>;
  /** Returns the exit code and both streams. */
  raw(args: string[], options?: CallOptions): Promise<ProcessResult>;
};

const SAFE_CONFIG = ['core.hooksPath=/dev/null', 'core.fsmonitor=false', 'gc.auto=0', 'maintenance.auto=false'].flatMap(
  (setting) => ['-c', setting],
);

export function createGit(defaults: ProcessOptions): Git {
  const raw: Git['raw'] = (args, options) =>
    runTool('git', [...SAFE_CONFIG, ...args], {
      ...defaults,
      ...options,
      env: { ...defaults.env, LC_ALL: 'C', GIT_OPTIONAL_LOCKS: '0', GIT_TERMINAL_PROMPT: '0', ...options?.env },
    });
  const outputOf = ({ stdout }: ProcessResult) => stdout.toString().replace(/\n$/, '');
  const git = async (args: string[], options?: CallOptions) => {
    const result = await raw(args, options);
    if (result.exit === 0 || result.ending === 'too_much_output') return outputOf(result);
    const mayBeFull = /unable to write|No space left/.test(result.stderr);
    const hint = mayBeFull ? '; if the disk is full, make room or set TMPDIR' : '';
    throw new UsageError(`git failed: ${clip(oneLine(result.stderr), 300)}${hint}`);
  };
  return Object.assign(git, {
    raw,
    maybe: (args: string[], options?: CallOptions) =>
      raw(args, options).then((result) => (result.exit === 0 ? outputOf(result) : undefined)),
    list: async (args: string[], options?: CallOptions) => (await git(args, options)).split('\0').slice(0, -1),
  });
}

export const nulSeparated = (items: string[]) => items.map((item) => `${item}\0`).join('');

/** The variables that give one git command these settings. Unlike with `-c`, a key may hold any character. */
export function configEnv(settings: [string, string][], inherited: Env = {}): Env {
  const first = Number(inherited.GIT_CONFIG_COUNT) || 0;
  const variables = settings.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${first + index}`, key],
    [`GIT_CONFIG_VALUE_${first + index}`, value],
  ]);
  return { ...Object.fromEntries(variables), GIT_CONFIG_COUNT: `${first + settings.length}` };
}

const HOOK_VARIABLES =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|NAMESPACE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|QUARANTINE_PATH|\w+_PATHSPECS)$/;

/** Git sets these variables when it runs a hook. They would send every git call of ours to the hook's repository. */
export const withoutHookVariables = (env: Env) => withoutVariables(env, HOOK_VARIABLES);
