// Gives a change its tier of risk, from its size and the areas that it touches. No model is called.

import { TIERS, type Tier } from '../../schemas/choices.ts';
import type { Topic } from '../../schemas/persona.ts';
import type { ChangedFile } from '../change/change.ts';
import { globMatcher } from '../change/globs.ts';
import { isHandWritten } from '../change/kinds.ts';
import { groupBy, sum, unique } from '../platform/lists.ts';
import { listSome } from '../platform/text.ts';
import { topicsOf } from './topics.ts';

export type Triage = {
  tier: Tier;
  reasons: string[];
  /** The commonest first. */
  topics: Topic[];
};

const GUARDED: Partial<Record<Topic, string>> = {
  security: 'auth',
  storage: 'storage and migrations',
  concurrency: 'concurrency',
  api: 'public API',
  ci: 'CI',
  dependencies: 'dependencies',
};

const STRATEGIC = { lines: 1000, files: 30, areas: 4 };

/** `paths` gives the config's globs for a tier. A path that matches one for `routine` is exempt from our own rules. */
export function triage(files: ChangedFile[], paths: (tier: Tier) => string[], override?: Tier): Triage {
  const exempt = globMatcher(paths('routine'));
  const touches = files
    .filter(({ path }) => !exempt(path))
    .flatMap((file) => topicsOf(file).map((topic) => ({ topic, path: file.path })));
  const byTopic = [...groupBy(touches, ({ topic }) => topic)].sort(([, a], [, b]) => b.length - a.length);
  const areas = byTopic
    .filter(([topic]) => GUARDED[topic])
    .map(([topic, own]) => `${GUARDED[topic]}: ${listSome(unique(own.map(({ path }) => path)), 3)}`);

  const read = files.filter(({ kind, path }) => isHandWritten(kind) && !exempt(path));
  const lines = sum(read.map(({ added, removed }) => added + removed));
  const configured = (tier: Tier) => {
    const matching = files.map(({ path }) => path).filter(globMatcher(paths(tier)));
    return matching.length > 0 ? [`a path rule for ${tier}: ${listSome(matching, 3)}`] : [];
  };
  const reasons: Record<Tier, string[]> = {
    routine: [],
    guarded: [...areas, ...configured('guarded')],
    strategic: [
      ...(lines >= STRATEGIC.lines || read.length >= STRATEGIC.files
        ? [`large: ${lines} lines in ${read.length} files`]
        : []),
      ...(areas.length >= STRATEGIC.areas ? [`cross-cutting: ${areas.length} guarded areas`] : []),
      ...configured('strategic'),
    ],
  };
  const found = [...reasons.strategic, ...reasons.guarded];
  return {
    tier: override ?? TIERS.findLast((tier) => reasons[tier].length > 0) ?? 'routine',
    reasons: [
      ...(override ? ['set by --tier'] : []),
      ...(found.length > 0 ? found : ['small, and in no guarded area']),
    ],
    topics: unique([...byTopic.map(([topic]) => topic), 'design' as const]),
  };
}
