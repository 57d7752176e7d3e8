// Reads the user's own configuration of a CLI. A file that is missing or broken counts as empty, because the CLI itself
// reports that better.

import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { type Env, homeFolder } from '../src/platform/env.ts';
import { isRecord } from '../src/platform/json.ts';
import { variablesIn } from './credentials.ts';

export const inHome = (env: Env, path: string) => join(homeFolder(env), path);

export function readUserFile(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

/** The top-level keys of these TOML files. A later file wins. */
export const readUserToml = (...paths: string[]): Record<string, unknown> =>
  Object.fromEntries(paths.map(readUserFile).flatMap((text) => (text ? Object.entries(parseToml(text)) : [])));

function parseToml(text: string): object {
  // It is loaded only when there is a file, to keep the start of a run short.
  const { parse } = createRequire(import.meta.url)('smol-toml') as typeof import('smol-toml');
  try {
    return parse(text);
  } catch {
    return {};
  }
}

/**
 * The variables that codex's or grok's config names for a model provider. MCP servers and hooks name variables too, but
 * a reviewer needs neither.
 */
export function providerVariables(value: unknown, holdsNames = false): string[] {
  if (typeof value === 'string') return holdsNames ? [value] : variablesIn(value);
  if (Array.isArray(value)) return value.flatMap((item) => providerVariables(item, holdsNames));
  return Object.entries(isRecord(value) ? value : {})
    .filter(([key]) => !['mcp_servers', 'hooks', 'shell_environment_policy'].includes(key))
    .flatMap(([key, inner]) => providerVariables(inner, holdsNames || ['env_key', 'env_http_headers'].includes(key)));
}
