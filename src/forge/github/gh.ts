// Runs GitHub's `gh` CLI, and turns its failures into errors that name the fix.
import type * as z from 'zod';
import { tryParseJson } from '../../../backends/json.ts';
import { withoutHookVariables } from '../../git/git.ts';
import { withoutVariables } from '../../platform/env.ts';
import { UsageError } from '../../platform/errors.ts';
import type { ProcessOptions, ProcessResult } from '../../platform/process.ts';
import { runTool } from '../../platform/run-tool.ts';
import { clip, firstLine } from '../../platform/text.ts';

/** Without a `host`, gh chooses one as it always does. */
export type GhOptions = Omit<ProcessOptions, 'cwd'> & { cwd?: string; host?: string | null };

export function gh(args: string[], { host, cwd = '/', ...options }: GhOptions): Promise<ProcessResult> {
  // With either of these variables, gh colours JSON even in a pipe.
  const env = withoutVariables(withoutHookVariables(options.env), /^(CLICOLOR_FORCE|GH_FORCE_TTY)$/);
  return runTool('gh', args, {
    ...options,
    cwd,
    env: { ...env, GH_PROMPT_DISABLED: '1', ...(host && { GH_HOST: host }) },
  });
}

const NOT_LOGGED_IN = 4;

/** `action` completes the words "cannot …". */
export function ghError(action: string, { exit, stderr }: ProcessResult): UsageError {
  const cause = exit === NOT_LOGGED_IN ? 'gh is not logged in' : clip(firstLine(stderr), 300);
  const failure = (fix = '') => new UsageError(`cannot ${action}: ${cause}${fix && `; ${fix}`}`);
  if (exit === NOT_LOGGED_IN || stderr.includes('HTTP 401')) return failure('run `gh auth login`');
  if (/placeholder|HTTP 404/.test(stderr)) return failure('check the number, and pass --repo OWNER/NAME or the URL');
  return failure();
}

export async function ghGet<T>(path: string, schema: z.ZodType<T>, action: string, options: GhOptions): Promise<T> {
  const result = await gh(['api', path], options);
  if (result.exit !== 0) throw ghError(action, result);
  const parsed = schema.safeParse(tryParseJson(result.stdout.toString()));
  if (!parsed.success) throw new UsageError(`cannot ${action}: GitHub's answer is not what its API documents`);
  return parsed.data;
}
