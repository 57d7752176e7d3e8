// Keeps the reviews that an MCP client has started, so that it can wait for one or cancel it in a later call.

import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import type { Report } from '../../schemas/report.ts';
import { reviewWithHistory } from '../history/review-with-history.ts';
import { type Context, withContext } from '../platform/context.ts';
import { UsageError } from '../platform/errors.ts';
import { loadRequest, type ReviewOptions } from '../request.ts';
import type { ReviewEvent } from '../reviewers/events.ts';
import type { Detail } from './schemas.ts';

const MAX_RUNNING = 4;
const MAX_KEPT = 32;

export type ReviewJob = {
  id: string;
  report: Promise<Report>;
  events: EventEmitter<{ event: [ReviewEvent] }>;
  running: boolean;
  /** How much of the report the call that started it asked for. */
  detail: Detail;
  cancel(): Promise<void>;
};

/** The reviews of one connection. They outlive the call that started them, but not the connection. */
export class Jobs {
  readonly #jobs = new Map<string, ReviewJob>();

  start(options: ReviewOptions, detail: Detail, { env, log }: Context): ReviewJob {
    const all = [...this.#jobs.values()];
    if (all.filter(({ running }) => running).length >= MAX_RUNNING) {
      throw new UsageError(
        `${MAX_RUNNING} reviews are running already; wait for one with review_result, or stop one with review_cancel`,
      );
    }
    if (all.length >= MAX_KEPT) this.#jobs.delete(all.find(({ running }) => !running)?.id ?? '');

    const controller = new AbortController();
    const events: ReviewJob['events'] = new EventEmitter();
    const report = withContext({ env, log, signal: controller.signal }, async (context) => {
      const request = await loadRequest({ ...options, onEvent: (event) => events.emit('event', event) }, context);
      return (await reviewWithHistory(request, {}, context)).report;
    });
    const stop = () => {
      job.running = false;
    };
    const ended = report.then(stop, stop);
    const cancel = () => {
      controller.abort(new UsageError('the review was cancelled'));
      return ended;
    };
    const job: ReviewJob = { id: randomUUID(), report, events, running: true, detail, cancel };
    this.#jobs.set(job.id, job);
    return job;
  }

  has(id: string): boolean {
    return this.#jobs.has(id);
  }

  get(id: string): ReviewJob {
    const job = this.#jobs.get(id);
    if (!job) throw new UsageError(`there is no job ${id}; start one with review`);
    return job;
  }

  async cancelAll(): Promise<void> {
    await Promise.all([...this.#jobs.values()].map((job) => job.cancel()));
  }
}
