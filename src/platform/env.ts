// Reads the user's folders from environment variables, and filters those variables.

import { homedir, tmpdir } from 'node:os';
import { isAbsolute, join } from 'node:path';

export type Env = Record<string, string | undefined>;

export const homeFolder = (env: Env) => env.HOME || homedir();

export const systemTempFolder = (env: Env) => env.TMPDIR || tmpdir();

export const configFolder = (env: Env) => xdgFolder(env.XDG_CONFIG_HOME, join(homeFolder(env), '.config'));

export const stateFolder = (env: Env) => xdgFolder(env.XDG_STATE_HOME, join(homeFolder(env), '.local/state'));

// The XDG specification says to ignore a relative path.
const xdgFolder = (configured: string | undefined, fallback: string) =>
  join(configured && isAbsolute(configured) ? configured : fallback, 'adversarial-review');

export const withoutVariables = (env: Env, names: RegExp): Env =>
  Object.fromEntries(Object.entries(env).filter(([name]) => !names.test(name)));

export const expandHome = (path: string, env: Env) =>
  path.startsWith('~/') ? join(homeFolder(env), path.slice(2)) : path;
