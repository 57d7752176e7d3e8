import type { Env } from '../../backends/backend.ts';
import { backends } from '../../backends/index.ts';
import { unknownName } from '../platform/validate.ts';

export const backendNamed = (name: string) => backends.find((backend) => backend.name === name);

/** The CLI that is calling us: the one that `--self` names, or else the one that the environment gives away. */
export function callerOf(given: string | undefined, env: Env): string | null {
  if (given === undefined) return backends.find((backend) => backend.isCaller(env))?.name ?? null;
  if (given === 'none') return null;
  if (backendNamed(given)) return given;
  throw unknownName('--self', given, [...backends.map(({ name }) => name), 'none']);
}

const MODELS: [vendor: string, name: RegExp][] = [
  ['anthropic', /\b(claude|opus|sonnet|haiku)/i],
  ['openai', /\b(gpt|codex|o[1-9]\b)/i],
  ['google', /\b(gemini|gemma)/i],
  ['xai', /\bgrok/i],
  ['deepseek', /\bdeepseek/i],
  ['alibaba', /\bqwen/i],
  ['meta', /\b(code)?llama/i],
  ['mistral', /\b(mi[sx]|code?s|devs)tral/i],
  ['moonshot', /\bkimi/i],
];

/** What comes before a slash is a provider, which may serve anyone's models. */
export const vendorOfModel = (model = '') => MODELS.find(([, name]) => name.test(model.split('/').at(-1) ?? ''))?.[0];

/** The vendors that are no second opinion: the caller's, and those whose models wrote the change. */
export const insidersOf = (self: string | null, authors: string[] = []) => [
  ...(self ? [backendNamed(self)?.vendor ?? self] : []),
  ...authors,
];
