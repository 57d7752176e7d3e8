// `show --log`: lays out what one reviewer was sent, and all that it said.

import type { SavedCall } from '../../schemas/saved-review.ts';
import { UsageError } from '../platform/errors.ts';
import { unique } from '../platform/lists.ts';
import { clip, printable, printableLine } from '../platform/text.ts';

export function callsOf(reviewer: string, all: SavedCall[], reviewId: string): SavedCall[] {
  const own = all.filter((call) => call.reviewer === reviewer);
  if (own.length > 0) return own;
  const asked = unique(all.map((call) => call.reviewer)).sort();
  throw new UsageError(
    `review ${reviewId} has no call to "${clip(reviewer, 40)}"; it has calls to ${asked.join(', ') || 'nobody'}`,
  );
}

/** Only our own headings start at the margin, so a reply cannot imitate one. */
export function callLogText(calls: SavedCall[]): string {
  const section = (name: string, text: string) =>
    text.trim() ? `--- ${name}\n${printable(text.trimEnd()).replace(/^(?=.)/gm, '  ')}\n\n` : '';
  return calls
    .map(({ reviewer, seat, brief, opened = [], reply, stdout, stderr, failure, reused }, index) => {
      const remarks = [
        seat,
        reused && 'the reply of an earlier run',
        failure && `${failure.status}: ${failure.reason}`,
      ];
      const heading = printableLine(
        [`${reviewer}, call ${index + 1} of ${calls.length}`, ...remarks].filter(Boolean).join(', '),
      );
      const sections = {
        prompt: brief,
        'what it opened or ran': opened.map(printableLine).join('\n'),
        reply,
        stdout,
        stderr,
      };
      return `=== ${heading}\n\n${Object.entries(sections)
        .map(([name, text]) => section(name, text))
        .join('')}`;
    })
    .join('');
}
