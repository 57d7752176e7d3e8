// Reads the project's config at the tip of a pull request's trunk. It needs no clone, and no author can choose an older one.

import { relative } from 'node:path';
import type { Config } from '../../schemas/config.ts';
import { parseProjectConfig } from '../config/config-file.ts';
import { projectConfigPaths } from '../config/project-paths.ts';
import type { PullRequestDetails } from '../forge/forge.ts';
import { readFilesAt } from '../git/blobs.ts';
import { createScratchRepository } from '../git/scratch.ts';
import { type Context, withContext } from '../platform/context.ts';
import { decode } from '../platform/read-text.ts';
import { fetchTrunk } from './pull-request.ts';

const configs = new WeakMap<PullRequestDetails, Promise<Config>>();

/** Posting reads the conversation twice, and fetches the trunk only once. */
export function readTrunkConfig(pull: PullRequestDetails, context: Context): Promise<Config> {
  const config = configs.get(pull) ?? withContext(context, (own) => fetchConfig(pull, own));
  configs.set(pull, config);
  return config;
}

async function fetchConfig(pull: PullRequestDetails, context: Context): Promise<Config> {
  const scratch = await createScratchRepository(context);
  const paths = projectConfigPaths(scratch.checkout).flatMap((spellings) =>
    spellings.map((path) => relative(scratch.checkout, path)),
  );
  const [found] = await readFilesAt(scratch.git, await fetchTrunk(scratch, pull, context), paths);
  return found ? parseProjectConfig(decode(found[1]), found[0]) : {};
}
