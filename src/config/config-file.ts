// Reads the user's own config file, and parses and validates any config file. A project's file is read by
// src/change/project-config.ts, because it may have to come from a commit.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Config, configSchema } from '../../schemas/config.ts';
import { FIX_SETTINGS, type OptionEntry, optionsIn, SETTINGS } from '../../schemas/options.ts';
import type { Context } from '../platform/context.ts';
import { configFolder, type Env } from '../platform/env.ts';
import { UsageError } from '../platform/errors.ts';
import { isRecord } from '../platform/json.ts';
import { MB, readText } from '../platform/read-text.ts';
import { inFile, validate } from '../platform/validate.ts';
import { parseYaml } from '../platform/yaml.ts';

export const CONFIG_LIMIT = MB;

export type ConfigFile = { file: string; config: Config };

export const userConfigPath = (env: Env) => join(configFolder(env), 'config.yaml');

export async function readUserConfig({ env, log }: Context): Promise<ConfigFile | undefined> {
  const file = findYamlFile(userConfigPath(env));
  const exists = existsSync(file);
  log.line(`config: ${exists ? 'read' : 'there is no'} ${file}`);
  return exists ? { file, config: await parseConfig(await readText(file, CONFIG_LIMIT, file), file) } : undefined;
}

export const yamlSpellings = (path: string) => [path, path.replace(/\.yaml$/, '.yml')];

/** The one file that was found, if any. Both spellings at once are an error, because one would be ignored. */
export function onlySpelling<T extends { file: string }>([first, second]: T[]): T | undefined {
  if (first && second) throw new UsageError(`both ${first.file} and ${second.file} exist; keep one of them`);
  return first;
}

/** The path with `.yml` if that is the spelling that exists, and otherwise the path as it is. */
export const findYamlFile = (path: string) =>
  onlySpelling(yamlSpellings(path).flatMap((file) => (existsSync(file) ? { file } : [])))?.file ?? path;

/** Takes YAML, or Magpie's Markdown with the YAML in a fenced block. */
export async function parseConfig(text: string, file: string): Promise<Config> {
  const value = await parseYaml(file.endsWith('.md') ? fencedBlock(text, file) : text, file);
  // Magpie nests everything under this key.
  const nested = isRecord(value) && Object.keys(value).join() === 'adversarial_review';
  return validate(configSchema, nested ? value.adversarial_review : value, inFile(file));
}

/** Anyone who can commit to a project can edit its config, so that file may not name a command or lift a safeguard. */
export async function parseProjectConfig(text: string, file: string): Promise<Config> {
  const config = await parseConfig(text, file);
  const refuse = (what: string, personal = false) => {
    const why = personal ? "is each user's choice" : 'names a command or lifts a safeguard';
    throw new UsageError(`${file}: a project cannot set ${what}, which ${why}; move it to your own config`);
  };
  const check = (table: Record<string, OptionEntry>, values: Record<string, unknown> = {}, prefix = '') => {
    for (const [key, { from, harmless, personal }] of optionsIn(table)) {
      const value = values[key];
      if (value === undefined || value === harmless || from.includes('project')) continue;
      refuse(`${prefix}${key}${typeof value === 'string' && harmless ? `: ${value}` : ''}`, personal);
    }
  };
  for (const layer of [config, ...Object.values(config.tiers ?? {})]) {
    check(SETTINGS, layer);
    check(FIX_SETTINGS, layer.fix, 'fix.');
  }
  for (const reviewer of Object.values(config.named ?? {})) {
    if ('command' in reviewer) refuse("a named reviewer's command");
    if (reviewer.vendor) refuse("a named reviewer's vendor");
  }
  return config;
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
