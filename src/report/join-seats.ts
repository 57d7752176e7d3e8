// Combines the seats of several reports for `merge`, so that an answer makes up for a failure only on the same files.

import type { Report, SeatRow } from '../../schemas/report.ts';
import { seatKey } from '../findings/merge.ts';
import { groupBy } from '../platform/lists.ts';
import { omissionOf } from './coverage.ts';
import { hasUnreadReply } from './gaps.ts';

/** Runs on other files use the same part numbers for other work. Among those, a seat's worst outcome counts. */
export function joinSeats(reports: Report[]): SeatRow[] {
  const seats = [...groupBy(reports, filesInScope).values()].flatMap(joinRepeatedSeats);
  return [...groupBy(seats, seatKey).values()].map((runs) => {
    const failures = runs.filter(({ status }) => status !== 'ok');
    const worst = failures.find(({ required }) => required) ?? failures[0] ?? runs[0];
    return runs.some(hasUnreadReply) ? { ...worst, unread_reply: true } : worst;
  });
}

const filesInScope = ({ coverage }: Report) =>
  JSON.stringify(coverage.filter((entry) => omissionOf(entry) !== 'excluded').map(({ file }) => file));

/** A seat that failed in one run and answered in another has answered. So has a role, whichever reviewer took it. */
function joinRepeatedSeats(reports: Report[]): SeatRow[] {
  const seats = reports.flatMap((report) => {
    const elsewhere = reports.filter((other) => other !== report).flatMap((other) => other.seats);
    const roleAnswered = (seat: SeatRow) =>
      elsewhere.some(({ role, part, status }) => role === seat.role && part === seat.part && status === 'ok');
    return report.seats.map((seat) => ({
      ...seat,
      required: seat.required && (seat.status === 'ok' || !roleAnswered(seat)),
    }));
  });
  return [...groupBy(seats, seatKey).values()].map((runs) => {
    const answered = runs.filter(({ status }) => status === 'ok');
    return answered.find((run) => run.unread_reply) ?? answered[0] ?? runs.find((run) => run.unread_reply) ?? runs[0];
  });
}
