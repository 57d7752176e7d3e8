import type * as z from 'zod';
import type { Outcome, Usage } from '../../schemas/report.ts';
import { sum } from '../platform/lists.ts';
import type { Reviewer } from './select.ts';

/** One reviewer, asked one thing. */
export type Seat<T> = {
  reviewer: Reviewer;
  /** What progress lines call it. */
  label: string;
  brief: string;
  schema: z.ZodType;
  read(text: string): Reading<T>;
};

export type Reading<T> = {
  /** Whatever could be read, even beside a fault. */
  value: T;
  /** Why this is no answer. The seat is asked once more. */
  fault?: string;
  /** What would make it a better answer. The seat is asked once more, but the answer counts. */
  flaw?: string;
};

export type Answer<S extends Seat<unknown> = Seat<unknown>> = Outcome & {
  seat: S;
  /** One for each attempt that said anything. The last is the one that the status is about. */
  values: ReturnType<S['read']>['value'][];
  seconds: number;
  /** Whose model it turned out to be. */
  vendor: string;
  model?: string;
  usage: Usage | null;
  /** The words that went wrong, if any did: the model's, or else the CLI's. */
  raw: string;
};

/** Answers that were given before, by a key that stands for the reviewer and the brief. */
export type AnswerStore = {
  get(key: string): KeptAnswer | undefined;
  set(key: string, answer: KeptAnswer): Promise<void>;
};
export type KeptAnswer = { texts: string[]; model?: string };

export function totalUsage(all: (Usage | null | undefined)[]): Usage | null {
  const usages = all.flatMap((usage) => usage ?? []);
  if (usages.length === 0) return null;
  const total = (key: keyof Usage) => sum(usages.map((usage) => usage[key] ?? 0));
  return {
    input_tokens: total('input_tokens'),
    output_tokens: total('output_tokens'),
    ...(total('cost_usd') > 0 && { cost_usd: total('cost_usd') }),
  };
}
