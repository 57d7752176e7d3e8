import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import type { Env } from '../../backends/backend.ts';
import { at, entriesAt } from '../../backends/json.ts';
import { type Config, configSchema } from '../../schemas/config.ts';
import { UsageError } from '../platform/errors.ts';
import { MB, readText } from '../platform/read-text.ts';
import { inFile, validate } from '../platform/validate.ts';
import { parseYaml } from '../platform/yaml.ts';

export const CONFIG_LIMIT = MB;

export type ConfigFile = { file: string; config: Config };

export const homeOf = (env: Env) => env.HOME || homedir();

/** Our folder under an XDG base directory. The specification has a relative one ignored. */
export function xdgFolder(env: Env, kind: 'CONFIG' | 'STATE'): string {
  const base = env[`XDG_${kind}_HOME`] ?? '';
  return join(
    isAbsolute(base) ? base : join(homeOf(env), kind === 'CONFIG' ? '.config' : '.local/state'),
    'adversarial-review',
  );
}

export const userConfigPath = (env: Env) => join(xdgFolder(env, 'CONFIG'), 'config.yaml');

export async function readUserConfig(env: Env): Promise<ConfigFile | undefined> {
  const file = userConfigPath(env);
  return existsSync(file)
    ? { file, config: await parseConfig(await readText(file, CONFIG_LIMIT, file), file) }
    : undefined;
}

/** YAML, or Magpie's Markdown with the YAML in a fence. */
export async function parseConfig(text: string, file: string): Promise<Config> {
  const value = await parseYaml(file.endsWith('.md') ? fencedBlock(text, file) : text, file);
  const keys = entriesAt({ value }, 'value').map(([key]) => key);
  // Magpie nests everything under this key.
  const nested = keys.length === 1 && keys[0] === 'adversarial_review';
  return validate(configSchema, nested ? at(value, 'adversarial_review') : value, inFile(file));
}

/** The block, after as many blank lines as stood before it, so that errors give the file's own line numbers. */
function fencedBlock(markdown: string, file: string): string {
  const lines = markdown.split(/\r\n?|\n/);
  let start = -1;
  for (const [index, line] of lines.entries()) {
    if (start < 0 && /^```[ \t]*ya?ml\s*$/i.test(line)) start = index + 1;
    else if (start >= 0 && line.startsWith('```')) {
      const block = lines.slice(start, index).join('\n');
      if (/^adversarial_review:/m.test(block)) return '\n'.repeat(start) + block;
      start = -1;
    }
  }
  throw new UsageError(
    `${file} has no \`\`\`yaml block with a line that starts "adversarial_review:"; add one, or remove the file`,
  );
}
