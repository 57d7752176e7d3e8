// Sends an API request through `gh api` or `glab api`, which take the same flags and print the same way.

import { withoutHookVariables } from '../git/git.ts';
import { type Env, withoutVariables } from '../platform/env.ts';
import { UsageError } from '../platform/errors.ts';
import type { ProcessResult } from '../platform/process.ts';
import { clip, printableLine } from '../platform/text.ts';
import type { ApiRequest, ApiResponse } from './api.ts';

export type RunCli = (args: string[], input?: string) => Promise<ProcessResult>;

/** With these variables, the CLIs colour their JSON even in a pipe, or print requests among their errors. */
export const plainOutputEnv = (env: Env) =>
  withoutVariables(withoutHookVariables(env), /^(CLICOLOR_FORCE|GH_FORCE_TTY|(GH_|GLAB_)?DEBUG(_HTTP)?)$/);

export async function sendWithCli(run: RunCli, request: ApiRequest, loginHint: string): Promise<ApiResponse> {
  const { method, path, action, body } = request;
  const input = body ? ['--header', 'Content-Type: application/json', '--input', '-'] : [];
  const result = await run(
    ['api', '--include', ...(method === 'GET' ? [] : ['--method', method]), ...input, path],
    body && JSON.stringify(body),
  );
  const [, status, headerLines = '', text = ''] =
    /^HTTP\/\S+ (\d{3})[^\n]*\n((?:[^\r\n]+\r?\n)*)(?:\r?\n|$)([^]*)$/.exec(result.stdout.toString()) ?? [];
  if (!status) throw cliError(action, result, loginHint);
  const headers = Array.from(headerLines.matchAll(/^([\w-]+): *([^\r\n]*)/gm), ([, name = '', value = '']) => [
    name.toLowerCase(),
    value,
  ]);
  return { status: Number(status), headers: Object.fromEntries(headers) as Record<string, string>, text };
}

const GH_NOT_LOGGED_IN = 4;

/** `action` completes the words "cannot …". */
export function cliError(action: string, { exit, stderr }: ProcessResult, loginHint: string): UsageError {
  if (exit === GH_NOT_LOGGED_IN || /Unauthenticated|Access Token is required|HTTP 401/.test(stderr)) {
    return new UsageError(`cannot ${action}: you are not logged in; ${loginHint}`);
  }
  return new UsageError(`cannot ${action}: ${clip(printableLine(stderr), 300)}`);
}
