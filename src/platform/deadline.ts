// Makes abort signals that fire when a time limit is reached.

import { setMaxListeners } from 'node:events';

export const MINUTE = 60_000;

/**
 * Aborts after `ms`, or when a parent does. On Node 20 an `AbortSignal.timeout` that only `AbortSignal.any` refers to
 * can be collected before it fires, so the timer here is held by hand.
 */
export function deadline(ms: number, ...parents: (AbortSignal | undefined)[]): AbortSignal {
  const controller = new AbortController();
  const expire = () => controller.abort(new DOMException('time limit reached', 'TimeoutError'));
  if (ms > 0) setTimeout(expire, ms).unref();
  else expire();
  const signal = AbortSignal.any([controller.signal, ...parents.filter((parent) => parent !== undefined)]);
  setMaxListeners(0, signal);
  return signal;
}

export const timedOut = (signal: AbortSignal) =>
  signal.reason instanceof DOMException && signal.reason.name === 'TimeoutError';
