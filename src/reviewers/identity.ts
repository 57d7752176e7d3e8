// Works out which CLI is calling us, and which vendor a model belongs to.

import { isatty } from 'node:tty';
import { backendNamed, backends } from '../../backends/index.ts';
import type { Env } from '../platform/env.ts';
import { unknownName } from '../platform/validate.ts';

/** The CLI that is calling us: the one that `--self` names, or else the one that the environment gives away. */
export function findCaller(given: string | undefined, env: Env, onTerminal = [0, 1, 2].some(isatty)): string | null {
  if (given === undefined) return backends.find((backend) => backend.isCaller(env, onTerminal))?.name ?? null;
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

/** The vendor of a reviewer of which only the name is known. */
export const vendorOfReviewer = (name: string) => backendNamed(name)?.vendor ?? name;
