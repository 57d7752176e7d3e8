// Looks a program up on PATH, ignoring relative entries.

import { delimiter, isAbsolute } from 'node:path';
import which from 'which';
import type { Env } from './env.ts';

/** A relative entry of PATH would let the change under review supply the program. */
export const absolutePath = (env: Env) => (env.PATH ?? '').split(delimiter).filter(isAbsolute).join(delimiter);

export const findProgram = (name: string, env: Env): string | null =>
  which.sync(name, { nothrow: true, path: absolutePath(env) || '/nonexistent' });
