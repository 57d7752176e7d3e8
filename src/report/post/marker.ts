// Every comment that we post ends in a hidden marker that lists its findings. A later `--post` reads the markers, so that
// it repeats nothing and can say which findings are fixed.

import * as z from 'zod';
import { fingerprintSchema } from '../../findings/recognise.ts';
import { tryParseJson } from '../../platform/json.ts';

const postedFindingSchema = fingerprintSchema.extend({
  /** A hash of the lines around it in the diff. Earlier releases wrote none, and a line outside the diff has none. */
  surroundings: z.string().optional(),
});
export type PostedFinding = z.infer<typeof postedFindingSchema>;

const markerSchema = z.object({
  version: z.literal(1),
  /** On a review's body, a hash of the commit and verdict that it is about. */
  summary: z.string(),
  findings: z.array(postedFindingSchema),
  /** The ids of the earlier findings that this review calls fixed. */
  fixed: z.array(z.string()).optional(),
});
export type Marker = z.infer<typeof markerSchema>;

/** Plain base64 has slashes, with which a chosen claim could spell a bot's command. Node decodes both kinds alike. */
export function writeMarker(content: Omit<Marker, 'version'>): string {
  const marker: Marker = { version: 1, ...content };
  return `<!-- adversarial-review ${Buffer.from(JSON.stringify(marker)).toString('base64url')} -->`;
}

/** Only the last line counts, because a reviewer's text stands before it and could imitate a marker. */
export function readMarker(comment: string): Marker | undefined {
  const encoded = /^<!-- adversarial-review (\S+) -->$/.exec(comment.trimEnd().split('\n').at(-1) ?? '')?.[1] ?? '';
  return markerSchema.safeParse(tryParseJson(Buffer.from(encoded, 'base64').toString())).data;
}
