import { once } from 'node:events';
import { join } from 'node:path';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Access, Env } from '../../backends/backend.ts';
import type { Outcome } from '../../schemas/report.ts';
import type { Settings } from '../config/settings.ts';
import type { Workspace } from '../git/scratch.ts';
import type { ReviewEvent } from '../options.ts';
import { deadline } from '../platform/deadline.ts';
import { digest } from '../platform/digest.ts';
import { groupBy } from '../platform/lists.ts';
import { writeFiles } from '../platform/temp-folder.ts';
import { askTwice, toAnswer } from './attempts.ts';
import { type Call, type CallSite, call } from './call.ts';
import { environmentFor } from './environment.ts';
import { isLasting, QUORUM_MET, stopped } from './failure.ts';
import { type Probes, startProbes } from './probes.ts';
import type { Answer, AnswerStore, Seat } from './seat.ts';
import type { Reviewer } from './select.ts';

export type VenueOptions = {
  workspace: Workspace;
  access: Access;
  env: Env;
  settings: Settings;
  /** For a stranger's change, a safeguard that cannot be confirmed keeps the reviewer out. */
  strict: boolean;
  warnings: string[];
  signal?: AbortSignal;
  emit?: (event: ReviewEvent) => void;
};

export type Sitting = {
  /** When a reviewer's time is up, in the clock of `performance.now()`. */
  until: (reviewer: Reviewer) => number;
  quorum?: number;
  store?: AnswerStore;
};

const VERSION_GRACE_MS = 1500;

/** Lends `work` a venue, of whose processes nothing is left afterwards. */
export async function withVenue<T>(options: VenueOptions, work: (venue: Venue) => Promise<T>): Promise<T> {
  const venue = new Venue(options);
  try {
    return await work(venue);
  } finally {
    await venue.close();
  }
}

/** Runs seats in one workspace. Reviews, verification, scouting and fixes all go through here. */
export class Venue {
  readonly #options: VenueOptions;
  readonly #closing = new AbortController();
  readonly #probes = new Map<string, Probes>();
  readonly #limits = new Map<string, LimitFunction>();
  readonly #lastingFailures = new Map<string, Outcome>();
  #calls = 0;

  constructor(options: VenueOptions) {
    this.#options = options;
  }

  siteOf({ name, backend, executable }: Reviewer): CallSite {
    const { workspace, access, env, settings } = this.#options;
    const { cwd } = workspace;
    const folder = join(workspace.folder, `seat-${++this.#calls}`);
    return {
      executable,
      cwd,
      access,
      folder,
      probed: {},
      env: environmentFor(backend, env, cwd, settings.keep_env?.[name]),
    };
  }

  /** Plants the reviewers' settings and starts their probes, which then run beside whatever comes next. */
  async admit(reviewers: Reviewer[]): Promise<void> {
    const { workspace, access, signal } = this.#options;
    for (const { backend } of reviewers) await writeFiles(workspace.cwd, backend.plant?.(access) ?? {});
    for (const reviewer of reviewers) {
      const until = deadline(reviewer.timeoutMs, signal, this.#closing.signal);
      this.#probes.set(reviewer.name, startProbes(reviewer, this.siteOf(reviewer), until));
    }
  }

  /** Every seat gets an answer, in the order given. A failure is one too. */
  async ask<S extends Seat<unknown>>(seats: S[], { until, quorum = Infinity, store }: Sitting): Promise<Answer<S>[]> {
    const { signal, emit } = this.#options;
    const met = new AbortController();
    const awaited = new Map(
      [...groupBy(seats, ({ reviewer }) => reviewer.name)].map(([name, own]) => [name, own.length]),
    );
    const answers = seats.map(async (seat) => {
      const { name } = seat.reviewer;
      emit?.({ type: 'queued', reviewer: name, seat: seat.label });
      const answer = await this.#answer(
        seat,
        deadline(until(seat.reviewer) - performance.now(), signal, met.signal),
        store,
      );
      const { status, cause, reason, seconds } = answer;
      emit?.({ type: 'finished', reviewer: name, seat: seat.label, status, cause, reason, seconds });
      if (status === 'ok') awaited.set(name, (awaited.get(name) ?? 0) - 1);
      if ([...awaited.values()].filter((left) => left === 0).length >= quorum) met.abort(QUORUM_MET);
      return answer;
    });
    return Promise.all(answers);
  }

  /** Each reviewer's version, as far as it comes soon. */
  async versions(): Promise<Map<string, string | null>> {
    const giveUp = setTimeout(() => this.#closing.abort(), VERSION_GRACE_MS);
    const known = await Promise.all(
      [...this.#probes].map(async ([name, { version }]) => [name, await version] as const),
    );
    clearTimeout(giveUp);
    return new Map(known);
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.allSettled([...this.#probes.values()].flatMap(({ version, preparation }) => [version, preparation]));
  }

  async #answer<S extends Seat<unknown>>(seat: S, signal: AbortSignal, store?: AnswerStore): Promise<Answer<S>> {
    const { reviewer } = seat;
    const key = digest(
      [reviewer.name, reviewer.backend.name, reviewer.model ?? '', reviewer.effort ?? '', seat.brief],
      32,
    );
    const kept = store?.get(key);
    if (kept)
      return toAnswer(
        seat,
        kept.texts.map((text) => ({ text, raw: text, model: kept.model })),
        0,
      );

    const limit = this.#limits.get(reviewer.backend.name) ?? pLimit(this.#options.settings.concurrency);
    this.#limits.set(reviewer.backend.name, limit);
    return limit(async () => {
      const began = performance.now();
      const calls = await this.#sit(seat, signal);
      const answer = toAnswer(seat, calls, Math.round((performance.now() - began) / 100) / 10);
      if (isLasting(answer))
        this.#lastingFailures.set(reviewer.name, { status: answer.status, cause: answer.cause, reason: answer.reason });
      const texts = calls.filter(({ failure }) => !failure).map(({ text }) => text);
      if (answer.status === 'ok') await store?.set(key, { texts, model: answer.model });
      return answer;
    });
  }

  async #sit(seat: Seat<unknown>, signal: AbortSignal): Promise<Call[]> {
    const { reviewer } = seat;
    const { strict, warnings, emit } = this.#options;
    const turnedAway = (failure: Outcome): Call[] => [{ text: '', raw: '', failure }];
    const { version, preparation } = this.#probes.get(reviewer.name) ?? {};
    const prepared = signal.aborted
      ? undefined
      : await Promise.race([preparation, once(signal, 'abort').then(() => undefined)]);
    if (!prepared || !version || signal.aborted) return turnedAway(stopped(signal, false));

    const {
      doubts = [],
      refusal = strict && doubts.length > 0 ? `${doubts.join('; ')}; a pull request needs that safeguard` : '',
    } = prepared;
    if (refusal) return turnedAway({ status: 'unavailable', cause: 'unsafe', reason: refusal });
    const lasting = this.#lastingFailures.get(reviewer.name);
    if (lasting) return turnedAway(lasting);

    warnings.push(...doubts.map((doubt) => `${reviewer.name}: ${doubt}`));
    emit?.({ type: 'started', reviewer: reviewer.name, seat: seat.label });
    return askTwice(seat, async (brief) =>
      signal.aborted
        ? undefined
        : call({ ...seat, brief }, { ...this.siteOf(reviewer), probed: prepared }, signal, version),
    );
  }
}
