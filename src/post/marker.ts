// Every text that we post ends in a hidden marker with records of findings. Together they are the pull request's ledger.

import type { KnownFinding } from '../../schemas/ledger.ts';
import { type AnyMarker, type Marker, markerSchema } from '../../schemas/marker.ts';
import { type Place, type Suggestion } from '../../schemas/report.ts';
import { tryParseJson } from '../platform/json.ts';
import { clip } from '../platform/text.ts';

/** Plain base64 has slashes, with which a chosen claim could spell a bot's command. Node decodes both kinds alike. */
export function writeMarker(content: Omit<Marker, 'version'>): string {
  const marker: Marker = { version: 2, ...content, known: content.known.map(shortened) };
  return `<!-- adversarial-review ${Buffer.from(JSON.stringify(marker)).toString('base64url')} -->`;
}

/** How much longer a marker gets with this record in it. */
export const sizeInMarker = (one: KnownFinding) =>
  Math.ceil(((Buffer.byteLength(JSON.stringify(shortened(one))) + 1) * 4) / 3);

/** Only the last line counts, because a reviewer's text stands before it and could imitate a marker. */
export function readMarker(comment: string): AnyMarker | 'unreadable' | undefined {
  const encoded = /^<!-- adversarial-review (\S+) -->$/.exec(comment.trimEnd().split('\n').at(-1) ?? '')?.[1];
  if (encoded === undefined) return undefined;
  return markerSchema.safeParse(tryParseJson(Buffer.from(encoded, 'base64').toString())).data ?? 'unreadable';
}

/** A record keeps what is needed to recognise a finding, to rule on it and to apply a short suggestion. The rest is in the text that was posted. */
function shortened({ posted: _posted, ...one }: KnownFinding): KnownFinding {
  const { suggestion, related: _related, proof, verification, reports, ...finding } = one.finding;
  return {
    ...one,
    reason: clip(one.reason, 500),
    finding: {
      ...withOwnLine(finding),
      suggestion: ifShort(suggestion),
      reports: reports.map(({ test: _test, advice: _advice, related: _places, place, ...report }) => ({
        ...report,
        evidence: clip(report.evidence, 500),
        quote: clip(report.quote, 100),
        suggestion: ifShort(report.suggestion),
        place: place && withOwnLine(place),
      })),
      verification: verification && { ...verification, reason: clip(verification.reason, 200), quote: undefined },
      proof: proof && {
        result: proof.result,
        reason: proof.reason && clip(proof.reason, 200),
        by: proof.by,
        runs: proof.runs.map((run) => ({ ...run, output: '' })),
      },
    },
  };
}

const ifShort = (suggestion: Suggestion | undefined) =>
  suggestion && suggestion.before.length + suggestion.after.length <= 1000 ? suggestion : undefined;

// A few lines out of a private key would not be recognised as a secret.
function withOwnLine<T extends Place>(place: T): T {
  const { line, excerpt } = place;
  if (!excerpt || line === null) return place;
  return { ...place, excerpt: { start: line, lines: excerpt.lines.slice(line - excerpt.start).slice(0, 1) } };
}
