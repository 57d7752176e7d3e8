import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Env } from '../../backends/backend.ts';
import { type Loop, loopSchema } from '../../schemas/fix-run.ts';
import { xdgFolder } from '../config/config-file.ts';
import { ifMissing, UsageError } from '../platform/errors.ts';
import { load, save, withLock } from '../platform/stored-file.ts';

const folderOf = (env: Env) => join(xdgFolder(env, 'STATE'), 'runs');
const fileOf = (env: Env, id: string) => join(folderOf(env), `${id}.json`);

export const worktreeOf = (env: Env, id: string) => join(xdgFolder(env, 'STATE'), 'worktrees', id);

export async function loadLoop(env: Env, id: string): Promise<Loop> {
  const loop = /^\w+$/.test(id) ? await load(fileOf(env, id), loopSchema) : undefined;
  if (!loop) throw new UsageError(`there is no run "${id}"; \`adversarial-review status\` lists them`);
  return loop;
}

export const saveLoop = (env: Env, loop: Loop) => save(fileOf(env, loop.id), loop);

/** Only one process drives a run. */
export const withLoopLock = <T>(env: Env, id: string, work: () => Promise<T>) => withLock(fileOf(env, id), 1000, work);

export async function loopIds(env: Env): Promise<string[]> {
  const names = (await readdir(folderOf(env)).catch(ifMissing)) ?? [];
  return names.flatMap((name) => /^(\w+)\.json$/.exec(name)?.[1] ?? []);
}
