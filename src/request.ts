// Turns the options of a review into a `ReviewRequest`: the loaded change, and the settings that apply to it.

import type { Tier } from '../schemas/choices.ts';
import type { Change } from './change/change.ts';
import { loadChange } from './change/load.ts';
import { type Focus, resolveFocus } from './config/focus.ts';
import { optionsToConfig, pickFlagOnlyOptions, type RunOptions, type SettingOptions } from './config/options.ts';
import { mergeSettings, type Settings } from './config/settings.ts';
import type { BriefExtras } from './plan/briefs/review.ts';
import { type Triage, triage } from './plan/triage.ts';
import type { Context } from './platform/context.ts';
import { deadline, MINUTE } from './platform/deadline.ts';
import type { Env } from './platform/env.ts';
import { refuseRecursion } from './reviewers/environment.ts';
import type { ReviewListener } from './reviewers/events.ts';
import { findCaller } from './reviewers/identity.ts';
import { ProcessRunner, type RunnerOptions } from './reviewers/process-runner.ts';
import type { SeatRunner } from './reviewers/runner.ts';
import { type Authors, authorsOf } from './reviewers/select.ts';

/** The flags of `run`, in camel case. */
export type ReviewOptions = SettingOptions &
  RunOptions & {
    /** Defaults to `process.env`. */
    env?: Env;
    /** Stops the reviewers. Once they have started, the report still comes, with what was finished. */
    signal?: AbortSignal;
    /** If this throws, the reviewers are stopped and the review rejects with that error. */
    onEvent?: ReviewListener;
  };

export type ReviewRequest = {
  change: Change;
  triage: Triage;
  settings: Settings;
  focus: Focus[];
  authors: Authors;
  extras?: BriefExtras;
  onEvent?: ReviewListener;
  /** When the time for git and the forge is up, and the reviewers' time starts. It is a `performance.now()` time. */
  preparedBy: number;
};

// A run ends within its timeout plus 90 seconds. Git and the forge get this much, and the rest is for stopping.
const PREPARATION_MS = 75_000;

/** Pass `limitTime: false` if the change's repository will be used again after a model has had its time. */
export async function loadRequest(
  options: ReviewOptions,
  context: Context,
  { limitTime = true } = {},
): Promise<ReviewRequest> {
  const preparedBy = performance.now() + PREPARATION_MS;
  const authors = authorsOf(findCaller(options.self, context.env));
  refuseRecursion(context.env);
  const flagOnly = pickFlagOnlyOptions(options);
  const flags = optionsToConfig(options);

  const signal = limitTime
    ? deadline(PREPARATION_MS + (flags.timeout_minutes ?? 0) * MINUTE, context.signal)
    : context.signal;
  const { change, configFiles } = await context.log.step('load the change', () =>
    loadChange(options, flags, { ...context, signal }),
  );
  // The config may have settings for each tier, so the change is triaged before the settings are final.
  const pathRules = (tier: Tier) => configFiles.flatMap(({ config }) => config.tiers?.[tier]?.paths ?? []);
  const triaged = triage(change.files, pathRules, flagOnly.tier);
  const settings = { ...mergeSettings(configFiles, flags, triaged.tier), ...flagOnly };
  const focus = resolveFocus(options.focus ?? [], settings.focus);
  return { change, triage: triaged, settings, focus, authors, onEvent: options.onEvent, preparedBy };
}

export const createRunner = (
  { change, settings, onEvent, preparedBy }: ReviewRequest,
  context: Context,
  saving?: Pick<RunnerOptions, 'savedReplies' | 'onReply' | 'onCall'>,
): SeatRunner =>
  new ProcessRunner(
    {
      scratch: change.scratch,
      settings,
      requireSafeguards: change.pullRequest !== undefined,
      latestStart: preparedBy,
      onEvent,
      ...saving,
    },
    context,
  );
