import type { Outcome } from '../../schemas/report.ts';
import type { Call } from './call.ts';
import { failed, OK } from './failure.ts';
import { vendorOfModel } from './identity.ts';
import { type Answer, type Seat, totalUsage } from './seat.ts';

/** Room that a brief leaves for a second attempt's reminder, and for a backend's notice. */
export const POSTSCRIPT_BYTES = 600;

/** Asks, and after an unreadable or flawed reply asks once more. `attempt` gives nothing when there is no time for it. */
export async function askTwice(seat: Seat<unknown>, attempt: (brief: string) => Promise<Call | undefined>) {
  const calls: Call[] = [];
  for (let brief = seat.brief; calls.length < 2; ) {
    const made = await attempt(brief);
    if (!made) break;
    calls.push(made);
    if (made.failure && made.failure.cause !== 'bad_reply') break;
    const { fault, flaw } = seat.read(made.text);
    const complaint = fault ?? flaw ?? (made.failure && 'it ended early');
    if (!complaint) break;
    brief += `\nYour first reply could not be accepted: ${complaint}. Reply again, in full, with the JSON object alone.\n`;
  }
  return calls;
}

/** What a seat's calls come to. */
export function toAnswer<S extends Seat<unknown>>(seat: S, calls: Call[], seconds: number): Answer<S> {
  const attempts = calls.map((made) => {
    const { value, fault } = seat.read(made.text);
    const outcome: Outcome =
      made.failure ?? (fault ? failed('bad_reply', `malformed output: ${fault}; try again`) : OK);
    return { ...made, value, outcome };
  });
  // A flawed answer that counts is not undone by a second attempt that failed.
  const deciding = attempts.findLast(({ outcome }) => outcome.status === 'ok') ?? attempts.at(-1);
  const others = attempts.filter((attempt) => attempt !== deciding);
  const { reviewer } = seat;
  return {
    ...(deciding?.outcome ?? failed('crashed', 'it was never asked')),
    seat,
    seconds,
    values: [...others, ...(deciding ? [deciding] : [])].filter(({ text }) => text).map(({ value }) => value),
    vendor: (!reviewer.vendorDeclared && vendorOfModel(deciding?.model)) || reviewer.vendor,
    model: deciding?.model?.slice(0, 200),
    usage: totalUsage(calls.map(({ usage }) => usage)),
    raw: (deciding?.outcome.status === 'ok' ? attempts[0] : deciding)?.raw.slice(0, 2000).toWellFormed() ?? '',
  };
}
