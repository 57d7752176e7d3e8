// Every comment that we post ends in a hidden marker that lists its findings. A later `--post` reads the markers, so that
// it repeats nothing.

import * as z from 'zod';
import { tryParseJson } from '../../backends/json.ts';
import type { Finding } from '../../schemas/report.ts';
import { fingerprintOf, fingerprintSchema } from '../findings/recognise.ts';

const markerSchema = z.object({
  version: z.literal(1),
  /** On a review's body, a hash of the commit and verdict that it is about. */
  summary: z.string(),
  findings: z.array(fingerprintSchema),
});
export type Marker = z.infer<typeof markerSchema>;

export function writeMarker(findings: Finding[], summary = ''): string {
  const marker: Marker = { version: 1, summary, findings: findings.map(fingerprintOf) };
  return `<!-- adversarial-review ${Buffer.from(JSON.stringify(marker)).toString('base64')} -->`;
}

/** Only the last line counts, because a reviewer's text stands before it and could imitate a marker. */
export function readMarker(comment: string): Marker | undefined {
  const encoded = /^<!-- adversarial-review (\S+) -->$/.exec(comment.trimEnd().split('\n').at(-1) ?? '')?.[1] ?? '';
  return markerSchema.safeParse(tryParseJson(Buffer.from(encoded, 'base64').toString())).data;
}
