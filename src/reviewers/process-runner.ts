// The `SeatRunner` that starts the reviewers' real CLIs. It limits how many run at once, stops them when their time is
// up or the quorum is met, and leaves none running when its context ends.

import { once } from 'node:events';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Access, Launch } from '../../backends/backend.ts';
import type { Outcome } from '../../schemas/report.ts';
import type { SavedCall } from '../../schemas/saved-review.ts';
import type { Warning } from '../../schemas/warning.ts';
import type { Settings } from '../config/settings.ts';
import type { ScratchRepository } from '../git/scratch.ts';
import type { Context } from '../platform/context.ts';
import { deadline } from '../platform/deadline.ts';
import { digest } from '../platform/digest.ts';
import { groupBy } from '../platform/lists.ts';
import { MB } from '../platform/read-text.ts';
import { type Attempt, askWithRetry, replayAttempts, toSeatResult } from './attempts.ts';
import { callWithBackoff } from './backoff.ts';
import { type CallResult, callReviewer, failedCall } from './call.ts';
import { CallBudget, OVER_BUDGET } from './call-budget.ts';
import type { ReviewListener } from './events.ts';
import { abortedOutcome, isLasting, QUORUM_MET } from './failure.ts';
import { launchFor, seatFolder } from './launch.ts';
import { type Probes, refusalOf, startProbes } from './probes.ts';
import {
  type Reading,
  type RunOptions,
  type SavedReply,
  type Seat,
  type SeatRunner,
  type Spending,
  totalUsage,
} from './runner.ts';
import { ALL_THAT_IS_LEFT, type TimeLimit } from './schedule.ts';
import type { Reviewer } from './select.ts';

export type RunnerOptions = {
  /** The reviewers work beside this repository's checkout. */
  scratch: ScratchRepository;
  settings: Pick<Settings, 'concurrency' | 'keep_env' | 'max_calls'>;
  /** Set for a pull request. A reviewer with a safeguard that could not be confirmed is then refused. */
  requireSafeguards: boolean;
  /** The reviewers' time starts with the first seat, but no later than this. It is a `performance.now()` time. */
  latestStart?: number;
  onEvent?: ReviewListener;
  /** A seat whose key is here is not asked again. `onReply` gives the key of each seat that answers. */
  savedReplies?: Record<string, SavedReply>;
  onReply?: (key: string, reply: SavedReply) => Promise<void>;
  /** Gets all that was sent and said in each call, as soon as the call ends. */
  onCall?: (call: Omit<SavedCall, 'version'>) => Promise<void>;
};

const VERSION_WAIT_MS = 1500;
const MAX_SAVED_REPLY = 2 * MB;

// Several runners may use one scratch repository, and no call may find the files of another.
let callCount = 0;

export class ProcessRunner implements SeatRunner {
  readonly #options: RunnerOptions;
  readonly #context: Context;
  readonly #closed = new AbortController();
  readonly #probes = new Map<string, Probes>();
  readonly #limits = new Map<string, LimitFunction>();
  readonly #lastingFailures = new Map<string, Outcome>();
  readonly #running: Promise<unknown>[] = [];
  readonly #spending = new Map<string, Spending>();
  readonly #budget: CallBudget;
  #startedAt: number | undefined;

  constructor(options: RunnerOptions, context: Context) {
    this.#options = options;
    this.#context = context;
    this.#budget = new CallBudget(options.settings.max_calls);
    // Seats may still be running here, if a listener or any other step threw.
    context.addCleanup(() => {
      this.#closed.abort();
      return Promise.allSettled(this.#running);
    });
  }

  probe(reviewers: Reviewer[], access: Access): void {
    for (const reviewer of reviewers) this.#probesOf(reviewer, access);
  }

  hasSavedReply(seat: Seat): boolean {
    return this.#options.savedReplies?.[replyKey(seat)] !== undefined;
  }

  requireCalls(count: number): void {
    this.#budget.require(count);
  }

  spending(): Map<string, Spending> {
    return this.#spending;
  }

  timeFor({ timeoutMs }: Reviewer, until: TimeLimit): number {
    this.#startedAt ??= Math.min(performance.now(), this.#options.latestStart ?? Infinity);
    return until(timeoutMs, performance.now() - this.#startedAt);
  }

  run<S extends Seat, T>(seats: S[], { read, preview, until = ALL_THAT_IS_LEFT, quorum = Infinity }: RunOptions<S, T>) {
    const { onEvent } = this.#options;
    const quorumMet = new AbortController();
    const unanswered = new Set(seats);
    const reviewerCount = (some: Iterable<S>) => groupBy(some, ({ reviewer }) => reviewer.name).size;

    const results = seats.map(async (seat) => {
      const { reviewer, label } = seat;
      onEvent?.({ type: 'queued', reviewer: reviewer.name, seat: label });
      const signal = deadline(
        this.timeFor(reviewer, until),
        this.#context.signal,
        this.#closed.signal,
        quorumMet.signal,
      );
      const result = await this.#runSeat(seat, (text) => read(text, seat), signal);
      const { status, cause, reason, seconds } = result;
      if (this.#closed.signal.aborted) return result;
      onEvent?.({
        type: 'finished',
        reviewer: reviewer.name,
        seat: label,
        status,
        cause,
        reason,
        seconds,
        ...(this.hasSavedReply(seat) && { reused: true }),
        ...(preview && { findings: preview(result) }),
      });
      if (status === 'ok') unanswered.delete(seat);
      if (reviewerCount(seats) - reviewerCount(unanswered) >= quorum) quorumMet.abort(QUORUM_MET);
      return result;
    });
    this.#running.push(...results);
    return Promise.all(results);
  }

  async versions(): Promise<Map<string, string | null>> {
    const tooLate = once(deadline(VERSION_WAIT_MS), 'abort').then(() => null);
    const versions = [...this.#probes.values()].map(
      async ({ reviewer, version }) => [reviewer, await Promise.race([version, tooLate])] as const,
    );
    return new Map(await Promise.all(versions));
  }

  #probesOf(reviewer: Reviewer, access: Access): Probes {
    const key = `${reviewer.name} ${access}`;
    const known = this.#probes.get(key);
    if (known) return known;
    const signal = deadline(reviewer.timeoutMs, this.#context.signal, this.#closed.signal);
    const probes = startProbes(reviewer, this.#launch(reviewer, access), { ...this.#context, signal });
    this.#probes.set(key, probes);
    this.#running.push(probes.version, probes.result);
    return probes;
  }

  #launch(reviewer: Reviewer, access: Access): Launch {
    return launchFor(reviewer, access, this.#options.scratch, this.#options.settings, this.#context.env);
  }

  async #runSeat<S extends Seat, T>(seat: S, read: (text: string) => Reading<T>, signal: AbortSignal) {
    const { savedReplies, onReply, onCall, settings } = this.#options;
    const { name, backend } = seat.reviewer;
    const key = replyKey(seat);
    const saved = savedReplies?.[key];
    if (saved) {
      const attempts = replayAttempts(saved, read);
      for (const attempt of attempts) await onCall?.({ ...callRecord(seat, attempt), reused: true });
      return toSeatResult(seat, attempts, 0);
    }
    // Every seat takes its first call before any starts, so that one seat's retries cannot leave another without a call.
    if (!this.#budget.take()) return toSeatResult(seat, [{ ...failedCall(OVER_BUDGET), ...read('') }], 0);

    const limit = this.#limits.get(backend.name) ?? pLimit(settings.concurrency);
    this.#limits.set(backend.name, limit);
    return limit(async () => {
      const started = performance.now();
      const { attempts, warnings = [] } = await this.#ask(seat, read, signal);
      const result = toSeatResult(seat, attempts, Math.round((performance.now() - started) / 100) / 10);
      const { status, cause, reason } = result;
      if (isLasting(result)) this.#lastingFailures.set(name, { status, cause, reason });
      const texts = attempts.filter(({ failure }) => !failure).map(({ text }) => text);
      if (status === 'ok' && texts.every(({ length }) => length <= MAX_SAVED_REPLY))
        await onReply?.(key, { texts, model: result.model });
      return { ...result, warnings };
    });
  }

  async #ask<T>(
    seat: Seat,
    read: (text: string) => Reading<T>,
    signal: AbortSignal,
  ): Promise<{ attempts: Attempt<T>[]; warnings?: Warning[] }> {
    const { reviewer, access } = seat;
    const { requireSafeguards, onEvent, onCall, scratch } = this.#options;
    const notAsked = (failure: Outcome) => {
      this.#budget.giveBack();
      return { attempts: [{ ...failedCall(failure), ...read('') }] };
    };

    const { version, result } = this.#probesOf(reviewer, access);
    const probed = signal.aborted
      ? undefined
      : await Promise.race([result, once(signal, 'abort').then(() => undefined)]);
    if (!probed || signal.aborted) return notAsked(abortedOutcome(signal, false));
    const failure = refusalOf(probed, requireSafeguards) ?? this.#lastingFailures.get(reviewer.name);
    if (failure) return notAsked(failure);

    onEvent?.({ type: 'started', reviewer: reviewer.name, seat: seat.label });
    const context = { ...this.#context, signal };
    const callOnce = async (brief: string) => {
      const folder = seatFolder(scratch, ++callCount);
      const site = { ...this.#launch(reviewer, access), folder, probed };
      const called = await callReviewer({ ...seat, brief }, site, version, context);
      const { calls = 0, usage } = this.#spending.get(reviewer.name) ?? {};
      this.#spending.set(reviewer.name, { calls: calls + 1, usage: totalUsage([usage, called.usage]) });
      await onCall?.(callRecord({ ...seat, brief }, called));
      return called;
    };
    const mayRetry = () => !signal.aborted && this.#budget.take();
    const call = (brief: string) => callWithBackoff(() => callOnce(brief), reviewer.timeoutMs, mayRetry, context);
    return {
      attempts: await askWithRetry(seat.brief, call, read, mayRetry),
      warnings: probed.unverifiedSafeguards?.map((unverified) => ({
        code: 'unverified_safeguard',
        reviewer: reviewer.name,
        ...unverified,
      })),
    };
  }
}

const replyKey = ({ reviewer: { name, backend, model = '', effort = '' }, brief }: Seat) =>
  digest([name, backend.name, model, effort, brief], 32);

const callRecord = (
  { reviewer, label, brief }: Seat,
  { text, stdout = '', stderr = '', opened, failure, usage }: CallResult,
) => ({
  reviewer: reviewer.name,
  seat: label,
  brief,
  reply: text,
  stdout: text && !failure ? '' : stdout,
  stderr,
  opened,
  failure,
  usage,
});
