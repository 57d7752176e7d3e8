// Lists what each post says of each finding, in the same form for the markers of every release.

import type { KnownFinding } from '../../schemas/ledger.ts';
import type { FindingV1 } from '../../schemas/marker.ts';
import type { Anchor } from '../../schemas/report.ts';
import { unplaced } from '../findings/locate.ts';
import { groupBy } from '../platform/lists.ts';
import type { CountingPost } from './read-posts.ts';

/** One post's records of one id. It can be dismissed on earlier code and open on the current, so there may be several. */
export type Version = {
  id: string;
  known: KnownFinding[];
  sequence: number;
  post: CountingPost;
  startsThread: boolean;
};

export function versionsIn(posts: CountingPost[], subject: string): Version[] {
  const fixedTimes = groupBy(
    posts.flatMap(({ marker, mayClose }) => (marker?.version === 1 && mayClose ? (marker.fixed ?? []) : [])),
    String,
  );
  const inThread = new Set<string>();
  return posts.flatMap((post) => {
    const { marker, thread } = post;
    if (!marker) return [];
    // In version 1, each time that an id was called fixed cancels one post of it.
    const known =
      marker.version === 2
        ? marker.known
        : marker.findings.map((one) => fromVersion1(one, fixedTimes.get(one.id)?.pop() !== undefined));
    const isSummary = marker.version === 2 && marker.summary !== undefined;
    return [...groupBy(known, ({ finding }) => finding.id)].map(([id, own]): Version => {
      const startsThread = thread !== undefined && !isSummary && !inThread.has(`${id} ${thread}`);
      inThread.add(`${id} ${thread}`);
      const sequence = marker.version === 2 ? marker.sequence : 0;
      return { id, known: own.map((one) => ({ ...one, subject, posted: true })), sequence, post, startsThread };
    });
  });
}

function fromVersion1({ id, severity, file, line, code, claim, evidence }: FindingV1, isFixed: boolean): KnownFinding {
  const anchor: Anchor = !file
    ? { kind: 'change', scope: '' }
    : line === null
      ? { kind: 'file', scope: '' }
      : { kind: 'line', scope: code };
  const reviewer = 'an earlier review';
  const account = {
    reviewer,
    vendor: reviewer,
    role: 'reviewer',
    part: 1,
    severity,
    claim,
    evidence,
    file,
    line,
    quote: '',
    anchor,
  };
  const place = unplaced({ file, line }, file ? 'changed' : 'none');
  return {
    subject: '',
    finding: { id, severity, claim, ...place, reviewers: [reviewer], vendors: [reviewer], reports: [account] },
    status: isFixed ? 'fixed' : 'open',
    reason: '',
    rounds: [''],
    confirmed: { digest: '', scopes: [] },
  };
}
