// Asks the review seats of a plan: the first round and then, with `--deep`, the second look.

import { collectFindings } from './findings/collect.ts';
import type { ReviewedCode } from './findings/locate.ts';
import { previewFindings, type ReviewResult, readSeatReply } from './findings/read-seat-reply.ts';
import { secondLookBrief } from './plan/briefs/second-look.ts';
import { isSamePart, type Plan, type ReviewSeat } from './plan/plan.ts';
import { toSeatResult } from './reviewers/attempts.ts';
import { OK } from './reviewers/failure.ts';
import type { SeatRunner } from './reviewers/runner.ts';

/** A second look after a saved reply is probably saved too, which is not known before the first round has ended. */
export function countCalls({ seats, secondLooks }: Plan, runner: SeatRunner): number {
  const unsaved = seats.filter((seat) => !runner.hasSavedReply(seat));
  return unsaved.length + secondLooks.filter((look) => unsaved.some((seat) => isSamePart(seat, look))).length;
}

export async function runSeats(plan: Plan, reviewed: ReviewedCode, runner: SeatRunner): Promise<ReviewResult[]> {
  const { schedule, quorum, briefBytes } = plan;
  const reading = { read: readSeatReply, preview: previewFindings };
  const first = await runner.run(plan.seats, { ...reading, until: schedule.review, quorum });
  // A reviewer that has just failed on a part is not asked about it again.
  const looks = plan.secondLooks.filter((look) =>
    first.some(({ seat, status }) => status === 'ok' && isSamePart(seat, look)),
  );
  const found = looks.length > 0 ? (await collectFindings(first, reviewed)).findings : [];
  const second = await runner.run(
    looks.map((look) => ({ ...look, ...secondLookBrief(look, found, briefBytes) })),
    { ...reading, until: schedule.secondLook },
  );
  return [...first, ...second, ...plan.answered.map(answeredBefore)];
}

const answeredBefore = (seat: ReviewSeat): ReviewResult => ({
  ...toSeatResult(seat, [], 0),
  ...OK,
  reason: 'it has reviewed this change before',
  replies: [],
});
