// Reads token counts and cost from a CLI's output.
import type { Usage } from '../schemas/report.ts';
import { at } from '../src/platform/json.ts';

type UsagePaths = { input: string[]; output: string[]; cost?: string };

/** Adds up the numbers at these paths over all the records. Input includes cached tokens. */
export function sumUsage(records: unknown[], paths: UsagePaths): Usage | undefined {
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
