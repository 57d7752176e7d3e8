// What the checks share in setting up their seats: which reviewer to ask, and how many findings to put in one brief.

import type { Finding } from '../../schemas/report.ts';
import { fullyAnswered, type ReviewResult } from '../findings/read-seat-reply.ts';
import { findingLines } from '../plan/briefs/finding-line.ts';
import { sizeInBrief } from '../plan/diff-text.ts';
import { SECOND_LOOK } from '../plan/roles.ts';

/** Of the reviewers that answered for all their seats of the first round. */
export function fastestReviewer(results: ReviewResult[]) {
  const answered = fullyAnswered(results.filter(({ seat }) => seat.role !== SECOND_LOOK));
  // Differences of a few seconds are chance, and would keep a repeated run from reusing its saved reply.
  const pace = (own: ReviewResult[]) => Math.floor(Math.max(...own.map(({ seconds }) => seconds)) / 30);
  return answered.sort(([, a], [, b]) => pace(a) - pace(b))[0]?.[0];
}

/** For a question's `fits`: a batch has at most `size` findings, which take at most `room` bytes of a brief. */
export const fitting = (size: number, room: number) => (batch: Finding[]) =>
  batch.length <= size && sizeInBrief(findingLines(batch)) <= room;
