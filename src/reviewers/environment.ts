// Builds the environment of a reviewer's CLI, and stops a reviewer from starting a review of its own.

import type { Backend } from '../../backends/backend.ts';
import { backends } from '../../backends/index.ts';
import { withoutHookVariables } from '../git/git.ts';
import type { Env } from '../platform/env.ts';
import { UsageError } from '../platform/errors.ts';
import { absolutePath } from '../platform/find-program.ts';

const INSIDE_SEAT = 'ADVERSARIAL_REVIEW_SEAT';

// The word has to end there, so that MAX_OUTPUT_TOKENS, GNOME_KEYRING_CONTROL and GIT_AUTHOR_NAME do not count.
const SECRET_NAME =
  /(TOKEN|SECRETS?|KEY|AUTH|CREDENTIALS?|JWT|HEADERS?|PASS(WORD|WD|PHRASE)|(?<![a-z])(PASS|PAT))(?![a-z])/i;
// CI jobs put their token in these. git fails if only some of them are set, so they go together.
const GIT_SETTINGS = /^GIT_CONFIG_(COUNT|PARAMETERS|(KEY|VALUE)_\d+)$/;
// A token may stand alone before the `@`, except over ssh, where that is a plain user name.
const URL_WITH_CREDENTIALS = /(?<!ssh):\/\/[^\s/@]+@/i;
export const PROXY = /_proxy$/i;

/** The user's environment, without the secrets that this CLI does not need or the variables that turn off a safeguard. */
export function environmentFor(backend: Backend, env: Env, cwd: string, keep: string[] = []): Env {
  const withheld = withheldSecrets(backend, env, keep);
  const kept = Object.entries(withoutHookVariables(env)).filter(
    ([name]) => !turnsOffSafeguard(name) && !withheld.includes(name),
  );
  return { ...Object.fromEntries(kept), PATH: absolutePath(env), PWD: cwd, OLDPWD: undefined, [INSIDE_SEAT]: '1' };
}

/** The names of the variables that look like secrets, and that this CLI is not known to need. */
export function withheldSecrets(backend: Backend, env: Env, keep: string[] = []): string[] {
  const secrets = Object.keys(env).filter(
    (name) => isSecret(name, env[name] ?? '') && !logsInWith(backend, name) && !keep.includes(name),
  );
  // The CLI's config files are read only when they could make a difference.
  const configured = secrets.length > 0 ? (backend.configuredVariables?.(env) ?? []) : [];
  return secrets.filter((name) => !configured.includes(name));
}

const isSecret = (name: string, value: string) =>
  SECRET_NAME.test(name) || GIT_SETTINGS.test(name) || (URL_WITH_CREDENTIALS.test(value) && !PROXY.test(name));

export const logsInWith = ({ credentials }: Backend, name: string) => credentials.some((pattern) => pattern.test(name));

export const turnsOffSafeguard = (name: string) => backends.some(({ unsafeVariables }) => unsafeVariables?.test(name));

/** Some CLIs give their commands a clean environment, so the working directory is checked too. */
export function refuseRecursion(env: Env): void {
  if (env[INSIDE_SEAT] || /\/adversarial-review-\d+-\w{6}\/(ws|web)(\/|$)/.test(process.cwd())) {
    throw new UsageError('a reviewer cannot start another review (recursion); answer the brief that you were given');
  }
}
