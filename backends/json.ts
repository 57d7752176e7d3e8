// What several backends are made of.
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Usage } from '../schemas/report.ts';
import type { Site } from './backend.ts';

/** The flag and its value, or nothing when there is no value. */
export const option = (flag: string, value: string | undefined) => (value ? [flag, value] : []);

export const words = (line: string) => line.trim().split(/\s+/);

/** A CLI's output may be anything, so it is walked, never trusted to have a shape. */
export function json(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The objects among the lines of a JSON-lines stream. */
export const jsonLines = (text: string): unknown[] =>
  Array.from(text.matchAll(/^\{"[^\n]*/gm), ([line]) => json(line)).filter(isRecord);

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const at = (value: unknown, path: string): unknown =>
  path.split('.').reduce((inner, key) => (isRecord(inner) ? inner[key] : undefined), value);

export function textAt(value: unknown, path: string): string | undefined {
  const found = at(value, path);
  return typeof found === 'string' ? found : undefined;
}

export function listAt(value: unknown, path: string): unknown[] {
  const found = at(value, path);
  return Array.isArray(found) ? found : [];
}

export function entriesAt(value: unknown, path: string): [string, unknown][] {
  const found = at(value, path);
  return isRecord(found) ? Object.entries(found) : [];
}

export const ofType = (events: unknown[], type: string) => events.filter((event) => at(event, 'type') === type);

type UsagePaths = { input: string[]; output: string[]; cost?: string };

/** Adds up the numbers at these paths over all the records. Input includes cached tokens. */
export function usageOf(records: unknown[], paths: UsagePaths): Usage | undefined {
  const total = (keys: string[]) =>
    records
      .flatMap((record) => keys.map((key) => at(record, key)))
      .reduce<number>((sum, value) => sum + (Number.isFinite(value) ? Number(value) : 0), 0);
  const [input, output, cost] = [total(paths.input), total(paths.output), total(paths.cost ? [paths.cost] : [])];
  return input + output > 0
    ? { input_tokens: input, output_tokens: output, ...(cost > 0 && { cost_usd: cost }) }
    : undefined;
}

/** The usage keys that claude and grok share. */
export const MESSAGES_USAGE: UsagePaths = {
  input: ['usage.input_tokens', 'usage.cache_read_input_tokens', 'usage.cache_creation_input_tokens'],
  output: ['usage.output_tokens'],
  cost: 'total_cost_usd',
};

export const MCP_DOUBT = 'its MCP servers could not be listed, so they may start';

/** The hook settings that claude reads, and that other CLIs read after it. */
export const hooksOn = (events: string[], command: string) =>
  Object.fromEntries(events.map((event) => [event, [{ hooks: [{ type: 'command', command }] }]]));

/** Why a CLI that loads these files from any ancestor of its directory must not run here. The user's own are fine. */
export function plantedAbove({ cwd, env }: Site, names: string[]): string | undefined {
  const home = env.HOME && existsSync(env.HOME) ? realpathSync(env.HOME) : undefined;
  for (let folder = cwd; folder !== dirname(folder); ) {
    folder = dirname(folder);
    const planted = folder !== home && names.map((name) => join(folder, name)).find((path) => existsSync(path));
    if (planted) return `it would load ${planted}; remove that, or set TMPDIR to another folder`;
  }
  return undefined;
}

export const shellWord = (word: string) =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;

/** A CLI that serves any vendor's models logs in with their API keys. */
export const PROVIDER_KEYS = /^(ANTHROPIC|(AZURE_)?OPENAI|GEMINI|GOOGLE|XAI)_/;
