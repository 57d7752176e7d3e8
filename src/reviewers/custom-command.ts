// Resolves the relative paths in a custom command. They start at the folder of the user's config and never at the
// working directory, where the change under review could supply the program.

import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { configFolder, type Env, expandHome } from '../platform/env.ts';

export function resolveCommand([program = '', ...args]: string[], env: Env): string[] {
  const absolute = (path: string) => resolve(configFolder(env), expandHome(path, env));
  // An argument may be a script for an interpreter, but it may also mean something in the workspace.
  const namesFile = (arg: string) => /^(~|\.\.?)\//.test(arg) && isFile(absolute(arg));
  return [
    program.includes('/') ? absolute(program) : program,
    ...args.map((arg) => (namesFile(arg) ? absolute(arg) : arg)),
  ];
}

const isFile = (path: string) => existsSync(path) && statSync(path).isFile();
