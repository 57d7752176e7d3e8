// Turns the names given to `--focus` into instructions. The flag takes only names, so that an agent which calls the tool
// cannot use it to send a vendor other text.
import type { FOCUS_NAMES } from '../../schemas/choices.ts';
import { UsageError } from '../platform/errors.ts';
import { unique } from '../platform/lists.ts';
import { clip } from '../platform/text.ts';

export type Focus = { name: string; text: string };

const BUILT_IN: Record<(typeof FOCUS_NAMES)[number], string> = {
  security:
    'Follow untrusted input to where it is used, and check authentication, authorisation, injection, path handling and secrets.',
  concurrency:
    'Check shared state, the order of locks, cancellation, retries, and what can happen between a check and its use.',
  performance:
    'Check how time and memory grow with the input, work that is repeated in loops, and what is never released.',
  compatibility:
    'Check what existing callers, stored data, config files and wire formats rely on, and whether old and new versions can run together.',
  errors:
    'Check each path on which something fails: what is swallowed, what is left half done, and what the user is told.',
  tests: 'Check whether the tests would fail if the change were wrong, and which changed behaviour no test covers.',
};

export function resolveFocus(names: string[], configured: Record<string, string>): Focus[] {
  const known = new Map(Object.entries({ ...BUILT_IN, ...configured }));
  return unique(names).map((name) => {
    const text = known.get(name);
    if (text !== undefined) return { name, text };
    throw new UsageError(
      `--focus takes a name (${[...known.keys()].join(', ')}), not "${clip(name, 60)}"; for your own words, add \`focus: {billing: "Money is integer cents"}\` to .adversarial-review.yaml or your own config, and pass --focus billing`,
    );
  });
}
