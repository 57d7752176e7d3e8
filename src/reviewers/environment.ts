import type { Backend, Env } from '../../backends/backend.ts';
import { backends } from '../../backends/index.ts';
import { outsideHooks } from '../git/git.ts';
import { UsageError } from '../platform/errors.ts';
import { absolutePath } from '../platform/find-program.ts';

const SEATED = 'ADVERSARIAL_REVIEW_SEAT';
const GITHUB_TOKENS = /^((GH|GITHUB)_\w*(TOKEN|PAT)|ACTIONS_\w*TOKEN)$/;

/** The user's environment, less every login but the CLI's own and whatever would loosen it. */
export function environmentFor(backend: Backend, env: Env, cwd: string, keep: string[] = []): Env {
  const isLogin = (name: string) =>
    GITHUB_TOKENS.test(name) || backends.some(({ credentials }) => credentials?.test(name));
  const isOwn = (name: string) => backend.credentials?.test(name) || backend.borrows?.test(name) || keep.includes(name);
  const loosens = (name: string) => backends.some(({ loosening }) => loosening?.test(name));
  const kept = Object.entries(outsideHooks(env)).filter(([name]) => !loosens(name) && (!isLogin(name) || isOwn(name)));
  return { ...Object.fromEntries(kept), PATH: absolutePath(env), PWD: cwd, OLDPWD: undefined, [SEATED]: '1' };
}

/** Some CLIs give their commands a clean environment, so the folder is a second sign. */
export function refuseRecursion(env: Env): void {
  if (env[SEATED] || /\/adversarial-review-\d+-\w{6}\/ws(\/|$)/.test(process.cwd())) {
    throw new UsageError('a reviewer cannot start another review (recursion); answer the brief that you were given');
  }
}
