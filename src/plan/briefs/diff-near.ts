// Picks the pieces of a diff that lie around some findings, for a brief that asks a model about them.

import type { Finding } from '../../../schemas/report.ts';
import type { ChangedFile } from '../../change/change.ts';
import { unique } from '../../platform/lists.ts';
import { pieceAround } from '../diff-text.ts';

/** Each place that a finding names gets an equal share of `room`. */
export function diffNear(findings: Finding[], files: ChangedFile[], room: number): string {
  const places = findings.flatMap((finding) => [
    finding,
    ...(finding.related ?? []).map((place) => ({ ...place, side: 'new' as const })),
  ]);
  const diffs = places.flatMap(({ file, side, line }) => {
    const changed = files.find(({ path, kind }) => path === file && kind !== 'excluded');
    return changed ? pieceAround(changed, side, line ?? 0, room / places.length) : [];
  });
  return unique(diffs).join('');
}
