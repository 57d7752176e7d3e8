// Reads and writes the file that holds a `fix` or `build` run, in the user's state folder.

import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { type FixRun, fixRunSchema } from '../../schemas/fix-run.ts';
import { type Env, stateFolder } from '../platform/env.ts';
import { ifMissing, UsageError } from '../platform/errors.ts';
import { findById } from '../platform/ids.ts';
import { readStored, withLock, writeStored } from '../platform/stored-file.ts';

const runFolder = (env: Env) => join(stateFolder(env), 'runs');
const runFile = (env: Env, id: string) => join(runFolder(env), `${id}.json`);

/** The start of an id is enough. */
export async function loadRun(env: Env, given: string): Promise<FixRun> {
  const id = findById(await listRunIds(env), String, given);
  const run = id && (await readStored(runFile(env, id), fixRunSchema, 2));
  if (!run) throw new UsageError(`there is no run "${given}"; \`adversarial-review status\` lists them`);
  return run;
}

export const saveRun = (env: Env, run: FixRun) => writeStored(runFile(env, run.id), run);

/** Makes sure that only one process works on a run. */
export const withRunLock = <T>(env: Env, id: string, work: () => Promise<T>) => withLock(runFile(env, id), 1000, work);

export async function listRunIds(env: Env): Promise<string[]> {
  const names = (await readdir(runFolder(env)).catch(ifMissing)) ?? [];
  return names.flatMap((name) => /^(\w+)\.json$/.exec(name)?.[1] ?? []);
}
