// The `SeatRunner` interface and the values that cross it. A seat is one call to one reviewer. Reviews, checks, the
// scout and the workers of `fix` all run their seats through this interface.
import type * as z from 'zod';
import type { Access } from '../../backends/backend.ts';
import type { Outcome, Usage } from '../../schemas/report.ts';
import type { Warning } from '../../schemas/warning.ts';
import { sum } from '../platform/lists.ts';
import type { FindingPreview } from './events.ts';
import type { TimeLimit } from './schedule.ts';
import type { Reviewer } from './select.ts';

export type SeatRunner = {
  /** Starts the reviewers' probes early, so that they run beside other work. `run` starts any that are missing. */
  probe(reviewers: Reviewer[], access: Access): void;
  /** Whether an earlier run's reply will answer this seat, so that nothing is sent. */
  hasSavedReply(seat: Seat): boolean;
  /** Throws a `UsageError` if `--max-calls` does not leave room for this many calls. */
  requireCalls(count: number): void;
  /** Returns one result for each seat, in the same order. A seat that fails has a result too. */
  run<S extends Seat, T>(seats: S[], options: RunOptions<S, T>): Promise<SeatResult<S, T>[]>;
  /** How many milliseconds a reviewer has from now. Its time started with the runner's first seat. */
  timeFor(reviewer: Reviewer, until: TimeLimit): number;
  /** The version of each reviewer that was probed, by name. It does not wait long for a slow one. */
  versions(): Promise<Map<string, string | null>>;
  /** What each reviewer has been asked and has used so far, by name. */
  spending(): Map<string, Spending>;
};

export type Spending = { calls: number; usage: Usage | null };

export type Seat = {
  reviewer: Reviewer;
  access: Access;
  /** What progress lines call it. */
  label: string;
  brief: string;
  /** The shape that the reply should have, for the CLIs that can enforce one. */
  schema: z.ZodType;
};

export type RunOptions<S extends Seat, T> = {
  read: (text: string, seat: S) => Reading<T>;
  /** The findings in a seat's result, which progress shows before the other seats have answered. */
  preview?: (result: SeatResult<S, T>) => FindingPreview[];
  /** When these seats time out. The default is the end of the reviewer's time. */
  until?: TimeLimit;
  /** Once this many reviewers have answered for all their seats, the other seats are skipped. */
  quorum?: number;
};

/** What was made of one reply. */
export type Reading<T> = {
  /** Whatever could be read, even if there is an error. */
  value: T;
  /** Why the reply is no answer. The seat is asked once more. */
  error?: string;
  /** What would make it a better answer. The seat is asked once more, but this reply counts if the next one fails. */
  retryHint?: string;
};

export type SeatResult<S extends Seat = Seat, T = unknown> = Outcome & {
  seat: S;
  /** What was read from each attempt that said anything. The status is about the last one. */
  replies: T[];
  seconds: number;
  /** The vendor of the model that really answered. */
  vendor: string;
  model?: string;
  usage: Usage | null;
  /** The start of the reply that had a problem, or else of the CLI's own output. */
  raw: string;
  warnings: Warning[];
};

/** The replies of a seat that answered, kept so that the same brief need not be paid for twice. */
export type SavedReply = { texts: string[]; model?: string };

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
