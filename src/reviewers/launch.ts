// Decides in which folder and with which environment a reviewer's CLI starts.

import { dirname, join } from 'node:path';
import type { Access, Launch } from '../../backends/backend.ts';
import type { Settings } from '../config/settings.ts';
import type { ScratchRepository } from '../git/scratch.ts';
import type { Env } from '../platform/env.ts';
import { environmentFor } from './environment.ts';
import type { Reviewer } from './select.ts';

/** Reviewers work in the folder that holds the snapshot. A seat that may search the web gets one without it. */
export const workingDirectory = (scratch: ScratchRepository, access: Access) =>
  access === 'web' ? join(scratch.folder, 'web') : dirname(scratch.checkout);

/** The folder for the files of one call. It lies outside the working directory, where no model can read or edit it. */
export const seatFolder = (scratch: ScratchRepository, callNumber: number) =>
  join(scratch.folder, `seat-${callNumber}`);

export function launchFor(
  { name, backend, executable }: Reviewer,
  access: Access,
  scratch: ScratchRepository,
  { keep_env }: Pick<Settings, 'keep_env'>,
  env: Env,
): Launch {
  const cwd = workingDirectory(scratch, access);
  return { executable, cwd, access, env: environmentFor(backend, env, cwd, keep_env?.[name]) };
}
