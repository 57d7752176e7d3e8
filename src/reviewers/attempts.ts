// Asks a seat a second time when its first reply cannot be used, and turns its attempts into one result.

import type { Outcome } from '../../schemas/report.ts';
import type { CallResult } from './call.ts';
import { failed, OK } from './failure.ts';
import { vendorOfModel } from './identity.ts';
import { type Reading, type SavedReply, type Seat, type SeatResult, totalUsage } from './runner.ts';

/** The room that a brief leaves for the second attempt's reminder and for a backend's note. */
export const APPENDED_BYTES = 600;

export type Attempt<T> = CallResult & Reading<T>;

export async function askWithRetry<T>(
  brief: string,
  call: (brief: string) => Promise<CallResult>,
  read: (text: string) => Reading<T>,
  mayRetry: () => boolean,
): Promise<Attempt<T>[]> {
  const attempt = async (text: string) => {
    const result = await call(text);
    return { ...result, ...read(result.text) };
  };
  const first = await attempt(brief);
  const problem = first.error ?? first.retryHint ?? (first.failure && 'it ended early');
  const retryCouldHelp = !first.failure || first.failure.cause === 'bad_reply';
  if (!problem || !retryCouldHelp || !mayRetry()) return [first];
  const reminder = `\nYour first reply could not be accepted: ${problem}. Reply again, in full, with the JSON object alone.\n`;
  return [first, await attempt(brief + reminder)];
}

export const replayAttempts = <T>({ texts, model }: SavedReply, read: (text: string) => Reading<T>): Attempt<T>[] =>
  texts.map((text) => ({ text, raw: text, model, ...read(text) }));

export function toSeatResult<S extends Seat, T>(seat: S, attempts: Attempt<T>[], seconds: number): SeatResult<S, T> {
  // A first reply that counted is not undone by a second attempt that failed.
  const deciding = attempts.findLast((attempt) => outcomeOf(attempt).status === 'ok') ?? attempts.at(-1);
  const outcome = deciding ? outcomeOf(deciding) : failed('crashed', 'it was never asked');
  const decidingLast = attempts.toSorted((a, b) => Number(a === deciding) - Number(b === deciding));
  const { reviewer } = seat;
  return {
    ...outcome,
    seat,
    seconds,
    replies: decidingLast.filter(({ text }) => text).map(({ value }) => value),
    vendor: (!reviewer.vendorDeclared && vendorOfModel(deciding?.model)) || reviewer.vendor,
    model: deciding?.model?.slice(0, 200),
    usage: totalUsage(attempts.map(({ usage }) => usage)),
    raw: (outcome.status === 'ok' ? attempts[0] : deciding)?.raw.slice(0, 2000).toWellFormed() ?? '',
    warnings: [],
  };
}

const outcomeOf = ({ failure, error }: Attempt<unknown>): Outcome =>
  failure ?? (error ? failed('bad_reply', `malformed output: ${error}; try again`) : OK);
