import type * as z from 'zod';
import { json } from '../../../backends/json.ts';
import { outsideHooks, runTool, without } from '../../git/git.ts';
import { UsageError } from '../../platform/errors.ts';
import type { Result, RunOptions } from '../../platform/process.ts';
import { clip, firstLine } from '../../platform/text.ts';

/** Where gh runs. Without a `host`, it chooses one as it always does. */
export type GhPlace = RunOptions & { host?: string | null };

export function gh(args: string[], { host, ...place }: GhPlace): Promise<Result> {
  // With either of these, gh colours JSON even in a pipe.
  const env = { ...without(outsideHooks(place.env), /^(CLICOLOR_FORCE|GH_FORCE_TTY)$/), GH_PROMPT_DISABLED: '1' };
  return runTool('gh', args, { ...place, env: host ? { ...env, GH_HOST: host } : env });
}

export function ghFailure(what: string, { exit, stderr }: Result): UsageError {
  const fix =
    exit === 4 || stderr.includes('HTTP 401')
      ? '; run `gh auth login`'
      : /placeholder|HTTP 404/.test(stderr)
        ? '; check the number, and pass --repo OWNER/NAME or the URL'
        : '';
  return new UsageError(`cannot ${what}: ${exit === 4 ? 'gh is not logged in' : clip(firstLine(stderr), 300)}${fix}`);
}

export async function ghGet<T>(path: string, schema: z.ZodType<T>, what: string, place: GhPlace): Promise<T> {
  const result = await gh(['api', path], place);
  if (result.exit !== 0) throw ghFailure(what, result);
  const parsed = schema.safeParse(json(result.stdout.toString()));
  if (!parsed.success) throw new UsageError(`cannot ${what}: GitHub's answer is not what its API documents`);
  return parsed.data;
}
