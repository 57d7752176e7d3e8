import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import type { Report } from '../../schemas/report.ts';
import type { ReviewEvent, ReviewOptions } from '../options.ts';
import { UsageError } from '../platform/errors.ts';
import { review } from '../review.ts';

const MAX_RUNNING = 4;
const MAX_KEPT = 32;

export type ReviewJob = {
  id: string;
  report: Promise<Report>;
  events: EventEmitter<{ event: [ReviewEvent] }>;
  running: boolean;
  cancel(): Promise<void>;
};

/** The reviews of one connection. They outlive the call that started them, but not the connection. */
export class Jobs {
  readonly #jobs = new Map<string, ReviewJob>();

  start(options: ReviewOptions): ReviewJob {
    const all = [...this.#jobs.values()];
    if (all.filter(({ running }) => running).length >= MAX_RUNNING) {
      throw new UsageError(
        `${MAX_RUNNING} reviews are running already; wait for one with review_result, or stop one with review_cancel`,
      );
    }
    if (all.length >= MAX_KEPT) this.#jobs.delete(all.find(({ running }) => !running)?.id ?? '');

    const [controller, events] = [new AbortController(), new EventEmitter<{ event: [ReviewEvent] }>()];
    const report = review({ ...options, signal: controller.signal, onEvent: (event) => events.emit('event', event) });
    const stop = () => {
      job.running = false;
    };
    const ended = report.then(stop, stop);
    const cancel = () => {
      controller.abort(new UsageError('the review was cancelled'));
      return ended;
    };
    const job: ReviewJob = { id: randomUUID(), report, events, running: true, cancel };
    this.#jobs.set(job.id, job);
    return job;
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
