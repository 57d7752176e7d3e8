import type { Env } from '../backends/backend.ts';
import type { Source } from './change/change.ts';
import type { Description } from './change/target.ts';
import type { Commission, Memory } from './commission.ts';
import { flagLayer } from './config/settings.ts';
import { findRepository, folderAt } from './git/repository.ts';
import { withWorkspace } from './git/scratch.ts';
import { type Intake, intake } from './intake.ts';
import { checkOptions, type ReviewOptions } from './options.ts';
import type { SortedFile } from './plan/parts.ts';
import { deadline, MINUTE } from './platform/deadline.ts';
import { KB } from './platform/read-text.ts';
import { refuseRecursion } from './reviewers/environment.ts';
import { callerOf, insidersOf } from './reviewers/identity.ts';
import { type Venue, type VenueOptions, withVenue } from './reviewers/process-runner.ts';
import { type Reviewer, roster } from './reviewers/select.ts';
import { type Exhibit, exhibit } from './workspace/prepare.ts';

/** Everything that one review works with. */
export type Job = Pick<Intake, 'change' | 'digest' | 'settings' | 'triage'> &
  Pick<Exhibit, 'snapshot' | 'locate' | 'since'> & {
    options: ReviewOptions;
    commission: Commission;
    memory?: Memory;
    env: Env;
    self: string | null;
    insiders: string[];
    /** What reviewers are sent, with secrets masked. There is no description in a blind review. */
    files: SortedFile[];
    description: Description | undefined;
    /** The size of a brief, in bytes. */
    budget: number;
    reviewers: Reviewer[];
    venue: Venue;
    venueOptions: VenueOptions;
    /** When this share of a reviewer's time is up. */
    until(share: number): (reviewer: Reviewer) => number;
    warnings: string[];
  };

// A run ends within its timeout plus 90 seconds: this long for git and gh, and the rest for stopping and merging.
const PREPARATION_MS = 75_000;

/** Lends `work` the change and a workspace. If it is `unhurried`, git has no time limit there. */
export async function withSource<T>(
  options: ReviewOptions,
  work: (source: Source, taken: Intake) => Promise<T>,
  { unhurried } = { unhurried: false },
): Promise<T> {
  const { env = process.env } = options;
  refuseRecursion(env);
  checkOptions(options);
  const flags = flagLayer(options);
  const repoDir = await folderAt(options.repoDir ?? '.');
  const signal = unhurried
    ? options.signal
    : deadline(PREPARATION_MS + (flags.timeout_minutes ?? 0) * MINUTE, options.signal);
  return withWorkspace(env, signal, async (workspace) => {
    const source = {
      repoDir,
      repository: await findRepository(repoDir, env, signal),
      workspace,
      env,
      signal,
      warnings: [],
    };
    return work(source, await intake(options, flags, source));
  });
}

/** With `rehearsal`, no CLI is started, not even for a probe. */
export async function withJob<T>(
  options: ReviewOptions,
  commission: Commission & { rehearsal?: boolean },
  work: (job: Job) => Promise<T>,
): Promise<T> {
  const began = performance.now();
  const self = callerOf(options.self, options.env ?? process.env);
  return withSource(options, async (source, taken) => {
    const { env, workspace, warnings } = source;
    const { change, digest, settings, triage } = taken;
    const insiders = insidersOf(self, commission.authors);
    const reviewers = change.files.length > 0 ? roster(settings, env, { self, vendors: insiders }, warnings) : [];
    const memory = await commission.recall?.(source, taken);
    const venueOptions: VenueOptions = {
      workspace,
      access: 'read',
      env,
      settings,
      strict: Boolean(change.pull),
      warnings,
      signal: options.signal,
      emit: options.onEvent,
    };

    return withVenue(venueOptions, async (venue) => {
      if (!commission.rehearsal) await venue.admit(reviewers.filter(({ excused }) => !excused));
      const shown = await exhibit(source, taken, memory?.since);
      options.signal?.throwIfAborted();
      const start = Math.min(performance.now(), began + PREPARATION_MS);
      return work({
        options,
        commission,
        memory,
        env,
        self,
        insiders,
        change,
        digest,
        settings,
        triage,
        reviewers,
        venue,
        venueOptions,
        warnings,
        ...shown,
        budget: settings.brief_kb * KB,
        until:
          (share) =>
          ({ timeoutMs }) =>
            start + share * timeoutMs,
      });
    });
  });
}
