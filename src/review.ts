import type { Report } from '../schemas/report.ts';
import { verify } from './checks/verify.ts';
import type { Commission } from './commission.ts';
import { gather } from './findings/collect.ts';
import { withJob } from './job.ts';
import type { ReviewOptions } from './options.ts';
import { seatPanel } from './plan/plan.ts';
import { scout, wantsScout } from './plan/scout.ts';
import { assemble, rulingsIn } from './report/build.ts';
import { conclude } from './report/verdict.ts';

/** The whole of a review. The CLI, the MCP server, the doctor and the fix loop all call this. */
export function review(options: ReviewOptions, commission: Commission = {}): Promise<Report> {
  return withJob(options, commission, async (job) => {
    const { settings, venue, memory } = job;
    const recipients = job.reviewers.filter(({ excused }) => !excused).map(({ name }) => name);
    options.onEvent?.({
      type: 'recipients',
      reviewers: recipients,
      files: job.files.length,
      folder: job.venueOptions.workspace.cwd,
    });

    const seating = await seatPanel(job, wantsScout(job) ? await scout(job) : undefined);
    const until = job.until(settings.verify ? 2 / 3 : 1);
    const answers = await venue.ask(seating.seats, { until, quorum: settings.quorum, store: memory?.answers });
    const found = gather(answers, job.locate);
    const verified = settings.verify ? await verify(job, found, answers) : { ...found, answers: [] };

    const draft = await assemble(job, seating, answers, verified);
    const report = memory ? await memory.settle(draft, rulingsIn(answers), job.locate) : conclude(draft);
    options.onEvent?.({ type: 'report', report });
    return report;
  });
}
