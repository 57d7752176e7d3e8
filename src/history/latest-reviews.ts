// Picks the saved reviews that say what is known about a branch or pull request now.
import type { Report } from '../../schemas/report.ts';
import { type OnDamage, type SavedReview, savedReports } from './saved-reviews.ts';

export type AnsweredReview = SavedReview & { change: NonNullable<Report['change']>; hasGaps: boolean };

/** A review in which nobody answered says nothing, so it must not take the place of an earlier one. */
export async function answeredReviews(saved: SavedReview[], onDamage: OnDamage): Promise<AnsweredReview[]> {
  const answered: AnsweredReview[] = [];
  for await (const { review, report } of savedReports(saved, onDamage)) {
    const { change, seats, gaps } = report;
    if (change && seats.some(({ status }) => status === 'ok'))
      answered.push({ ...review, change, hasGaps: gaps.length > 0 });
  }
  return answered;
}

/**
 * All the reviews of the change that has this digest or, if there are none, of the change that was reviewed last. Each may
 * have had other reviewers or paths, so the newest alone would not do.
 */
export function latestReviews(newestFirst: AnsweredReview[], digest?: string): AnsweredReview[] {
  const wanted = newestFirst.find(({ change }) => change.digest === digest) ?? newestFirst[0];
  return newestFirst.filter(({ change }) => change.digest === wanted?.change.digest);
}
