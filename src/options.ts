import type { Env } from '../backends/backend.ts';
import { type Panel, TIERS, type Tier } from '../schemas/choices.ts';
import type { Outcome, Report } from '../schemas/report.ts';
import { UsageError } from './platform/errors.ts';
import { plural } from './platform/text.ts';
import { unknownName } from './platform/validate.ts';

/** The options that a config file can set too, there in snake case. */
export type SettingOptions = {
  reviewers?: string[];
  models?: Record<string, string>;
  effort?: string;
  timeoutMinutes?: number;
  concurrency?: number;
  quorum?: number;
  briefKb?: number;
  maxParts?: number;
  exclude?: string[];
  include?: string[];
  panel?: Panel | 'auto';
  rounds?: number;
  verify?: boolean;
  blind?: boolean;
  secrets?: 'mask' | 'allow';
};

/** The flags of `run`, in camel case. */
export type ReviewOptions = SettingOptions & {
  target?: string;
  /** The text of a patch to review, in place of a target. */
  diff?: string;
  base?: string;
  repo?: string;
  repoDir?: string;
  projectRoot?: string;
  title?: string;
  body?: string;
  bodyFile?: string;
  self?: string;
  allowTrackerCheckout?: boolean;
  shard?: { index: number; count: number };
  tier?: Tier;
  seed?: string;
  scout?: boolean;
  /** Defaults to `process.env`. */
  env?: Env;
  /** Stops the reviewers. Once they have started, the report still comes, with what was finished. */
  signal?: AbortSignal;
  onEvent?: (event: ReviewEvent) => void;
};

export type ReviewEvent =
  /** Before anything is sent. `folder` is the reviewers' working directory. */
  | { type: 'recipients'; reviewers: string[]; files: number; folder: string }
  | { type: 'queued'; reviewer: string; seat: string }
  | { type: 'started'; reviewer: string; seat: string }
  | ({ type: 'finished'; reviewer: string; seat: string; seconds: number } & Outcome)
  /** Before the temp folder is removed, which can take a while. */
  | { type: 'report'; report: Report };

/** The options that the config's schema does not cover. */
export function checkOptions({ shard, tier }: ReviewOptions): void {
  if (
    shard &&
    !(Number.isInteger(shard.index) && Number.isInteger(shard.count) && shard.index >= 1 && shard.index <= shard.count)
  ) {
    throw new UsageError('--shard takes I/N with I from 1 to N, such as 2/4');
  }
  if (tier !== undefined && !TIERS.includes(tier)) throw unknownName('tier', tier, TIERS);
}

/** An event in one line, or nothing for one that is not worth a line. */
export function describeEvent(event: ReviewEvent): string | undefined {
  if (event.type === 'queued' || event.type === 'report') return undefined;
  if (event.type === 'recipients') {
    return event.reviewers.length > 0
      ? `sending ${plural(event.files, 'changed file')} to ${event.reviewers.join(', ')}`
      : undefined;
  }
  const who = event.seat ? `${event.reviewer} (${event.seat})` : event.reviewer;
  if (event.type !== 'finished') return `${who}: started`;
  return event.status === 'ok' ? `${who}: answered in ${event.seconds} s` : `${who}: ${event.status}: ${event.reason}`;
}
