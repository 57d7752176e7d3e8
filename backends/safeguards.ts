// The safeguards that several backends share.

import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Launch, UnverifiedSafeguard } from './backend.ts';

export const MCP_UNLISTED: UnverifiedSafeguard = {
  safeguard: 'mcp_servers',
  risk: 'its MCP servers could not be listed, so they may start',
};

/**
 * For a CLI that loads these files from any folder above its own: the reason to refuse it, if one exists. Anyone can
 * write to a shared temp folder, so only the files in the user's home are trusted.
 */
export function refuseIfAncestorHas({ cwd, env }: Launch, names: string[]): string | undefined {
  const home = env.HOME && existsSync(env.HOME) ? realpathSync(env.HOME) : undefined;
  for (let folder = cwd; folder !== dirname(folder); ) {
    folder = dirname(folder);
    const found = folder !== home && names.map((name) => join(folder, name)).find((path) => existsSync(path));
    if (found) return `it would load ${found}; remove that, or set TMPDIR to another folder`;
  }
  return undefined;
}
