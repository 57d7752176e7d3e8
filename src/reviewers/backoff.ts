// Makes a call again, after a growing wait, while it fails for a reason that passes.

import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE } from '../platform/deadline.ts';
import type { Logger } from '../platform/log.ts';
import { type CallResult, failedCall } from './call.ts';
import { abortedOutcome } from './failure.ts';
import { totalUsage } from './runner.ts';

// Together these outlast a limit per minute. Under a shorter time limit than the default they shrink in proportion.
const WAITS_MS = [5_000, 15_000, 45_000];
const FULL_WAITS_FROM_MS = 8 * MINUTE;

export async function callWithBackoff(
  call: () => Promise<CallResult>,
  timeoutMs: number,
  mayRetry: () => boolean,
  { signal, log }: { signal: AbortSignal; log: Logger },
): Promise<CallResult> {
  let result = await call();
  for (const fullWait of WAITS_MS) {
    if (!result.passing || !mayRetry()) break;
    // The random part keeps seats that failed together from trying again together.
    const ms = fullWait * Math.min(1, timeoutMs / FULL_WAITS_FROM_MS) * (1 + Math.random() / 4);
    log.line(`trying again in ${Math.round(ms)} ms after: ${result.failure?.reason}`);
    await sleep(ms, undefined, { signal }).catch(() => {});
    const next = signal.aborted ? failedCall(abortedOutcome(signal, true)) : await call();
    // When the time runs out, the provider's error is the better reason.
    if (next.failure?.cause === 'timeout') break;
    result = { ...next, usage: totalUsage([result.usage, next.usage]) ?? undefined };
  }
  return result;
}
