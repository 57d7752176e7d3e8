import { targetOf } from './change/target.ts';
import { withJob } from './job.ts';
import type { ReviewOptions } from './options.ts';
import { seatPanel } from './plan/plan.ts';
import { wantsScout } from './plan/scout.ts';
import { unique } from './platform/lists.ts';
import { coverageOf } from './report/coverage.ts';
import { planCall } from './reviewers/call.ts';

export type Rehearsal = Awaited<ReturnType<typeof rehearse>>;

/** What a review would start and send. No CLI is started, so flags that depend on a probe are missing. */
export function rehearse(options: ReviewOptions) {
  return withJob(options, { rehearsal: true }, async (job) => {
    const scouting = wantsScout(job);
    if (scouting) job.warnings.push('a dry run sends no scout, so the outside pool stands in');
    const seating = await seatPanel(job, scouting ? [] : undefined);
    const seats = seating.seats.map((seat) => {
      const { reviewer, lens, part } = seat;
      const { args, env = {}, brief } = planCall(seat, job.venue.siteOf(reviewer));
      const { round, manager, pool } = lens.recruit ?? {};
      return {
        reviewer: reviewer.name,
        role: lens.role,
        part,
        round,
        manager,
        pool,
        command: [reviewer.executable, ...args],
        env,
        brief,
      };
    });
    const coverage = coverageOf(job, seating, seats);
    return {
      dry_run: true,
      target: targetOf(options),
      self: job.self,
      panel: seating.panel,
      tier: job.triage.tier,
      tier_reasons: job.triage.reasons,
      warnings: unique(job.warnings),
      reviewers: job.reviewers.map(({ name, vendor, model = null, excused }) => ({
        name,
        vendor,
        model,
        asked: seats.some(({ reviewer }) => reviewer === name),
        reason: excused?.reason ?? '',
      })),
      seats,
      coverage,
    };
  });
}
