// Hashes what a review depends on, so that a later one can tell whether it would only ask the same again.

import type { Change } from '../change/change.ts';
import type { Focus } from '../config/focus.ts';
import type { Settings } from '../config/settings.ts';
import { digest } from '../platform/digest.ts';

export type Basis = { settings: string; diff: string };

// biome-ignore format: a plain list
const SHAPE_A_REVIEW = [
  'panel', 'deep', 'tier', 'rounds', 'seed', 'scout', 'effort', 'verify', 'prove', 'blind', 'secrets', 'exclude', 'include',
  'shard', 'named', 'language',
] as const;

export function basisOf({
  change,
  settings,
  focus,
}: {
  change: Pick<Change, 'files' | 'guidelines' | 'paths'>;
  settings: Settings;
  focus: Focus[];
}): Basis {
  // In a plain panel each reviewer works alone, so one job's review stands whoever else takes part.
  const team = settings.panel === 'plain' ? [] : settings.reviewers;
  return {
    settings: digest([
      JSON.stringify([team, ...SHAPE_A_REVIEW.map((key) => settings[key]), focus, change.guidelines, change.paths]),
    ]),
    // Line numbers are left out, because a rebase changes them.
    diff: digest(
      change.files.flatMap(({ path, oldPath, status, newMode = '', hunks, contentId }) => [
        JSON.stringify([path, oldPath, status, newMode]),
        ...(hunks.length > 0 ? hunks.map(({ lines }) => lines.join('\n')) : [contentId]),
      ]),
    ),
  };
}
