// Builds the environment of a reviewer's CLI, and stops a reviewer from starting a review of its own.
import type { Backend, Env } from '../../backends/backend.ts';
import { backends } from '../../backends/index.ts';
import { withoutHookVariables } from '../git/git.ts';
import { UsageError } from '../platform/errors.ts';
import { absolutePath } from '../platform/find-program.ts';

const INSIDE_SEAT = 'ADVERSARIAL_REVIEW_SEAT';
const GITHUB_TOKENS = /^((GH|GITHUB)_\w*(TOKEN|PAT)|ACTIONS_\w*TOKEN)$/;

/** The user's environment, without the logins that this CLI does not need or the variables that turn off a safeguard. */
export function environmentFor(backend: Backend, env: Env, cwd: string, keep: string[] = []): Env {
  const isLogin = (name: string) =>
    GITHUB_TOKENS.test(name) || backends.some(({ credentials }) => credentials?.test(name));
  const isNeeded = (name: string) =>
    backend.credentials?.test(name) || backend.sharedCredentials?.test(name) || keep.includes(name);
  const isUnsafe = (name: string) => backends.some(({ unsafeVariables }) => unsafeVariables?.test(name));
  const kept = Object.entries(withoutHookVariables(env)).filter(
    ([name]) => !isUnsafe(name) && (!isLogin(name) || isNeeded(name)),
  );
  return { ...Object.fromEntries(kept), PATH: absolutePath(env), PWD: cwd, OLDPWD: undefined, [INSIDE_SEAT]: '1' };
}

/** Some CLIs give their commands a clean environment, so the working directory is checked too. */
export function refuseRecursion(env: Env): void {
  if (env[INSIDE_SEAT] || /\/adversarial-review-\d+-\w{6}\/(ws|web)(\/|$)/.test(process.cwd())) {
    throw new UsageError('a reviewer cannot start another review (recursion); answer the brief that you were given');
  }
}
