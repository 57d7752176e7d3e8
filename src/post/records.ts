// Works out what is known of a pull request's findings from the posts on it that count. This is a pure function. A thread
// keeps the record of its finding, so a summary that is deleted loses no open finding.

import type { KnownFinding, Ledger } from '../../schemas/ledger.ts';
import type { PostedReviewed } from '../../schemas/marker.ts';
import type { Warning } from '../../schemas/warning.ts';
import { idsOf } from '../findings/merge.ts';
import { withEarlierAccounts } from '../known/combine.ts';
import { groupBy, unique } from '../platform/lists.ts';
import { applyCommands } from './commands.ts';
import type { CountingPost, CountingPosts } from './read-posts.ts';
import { type Version, versionsIn } from './versions.ts';

export type Records = Pick<Ledger, 'known' | 'contents'> & {
  /** Every record of each id, oldest first. */
  versions: Map<string, Version[]>;
  /** The highest sequence number so far. */
  sequence: number;
  /** The parts of this account's summary, and what it says has been reviewed. */
  summary: CountingPost[];
  reviewed?: PostedReviewed;
  warnings: Warning[];
};

export function readRecords({ posts, warnings }: Pick<CountingPosts, 'posts' | 'warnings'>, subject: string): Records {
  const all = versionsIn(posts, subject);
  const versions = groupBy(all, ({ id }) => id);
  const latest = [...versions.values()].flatMap(latestOf);
  // When two findings turn out to be one, the later record of it has the other's id as an alias.
  const supersededAt = new Map(
    latest
      .filter(({ post }) => post.mayClose)
      .flatMap(({ known, sequence }) =>
        known.flatMap(({ finding }) => finding.aliases ?? []).map((id) => [id, sequence]),
      ),
  );
  const current = latest.filter(({ id, sequence }) => sequence >= (supersededAt.get(id) ?? 0));
  const commanded = applyCommands(current, versions, posts);

  const markers = posts.flatMap((post) => (post.marker?.version === 2 ? { ...post.marker, post } : []));
  const summaries = markers.filter(({ post, summary }) => post.isOwn && summary);
  const { reviewed } =
    summaries.filter(({ summary }) => summary?.part === 1).sort((a, b) => b.sequence - a.sequence)[0]?.summary ?? {};
  const ids = new Set(commanded.known.flatMap(({ finding }) => idsOf(finding)));
  return {
    known: commanded.known,
    contents: Object.fromEntries(
      markers.flatMap(({ post, contents = {} }) => (post.mayClose ? Object.entries(contents) : [])),
    ),
    versions,
    sequence: markers.reduce((most, { sequence }) => Math.max(most, sequence), 0),
    summary: summaries.map(({ post }) => post),
    reviewed: reviewed?.ids.every((id) => ids.has(id)) ? reviewed : undefined,
    warnings: [...warnings, ...commanded.warnings],
  };
}

/** Of two runs at once, the one that has a finding open counts. Whoever may close nothing can only add a finding. */
function latestOf(versions: Version[]): Version[] {
  const closing = versions.filter(({ post }) => post.mayClose);
  const opening = versions.filter(
    ({ post, known }) => !post.mayClose && known.every(({ status }) => status === 'open'),
  );
  const highest = closing.reduce((most, { sequence }) => Math.max(most, sequence), 0);
  const tied = [
    ...closing.filter(({ sequence }) => sequence === highest),
    ...opening.filter(({ sequence }) => sequence >= highest),
  ];
  const [first] = tied;
  if (!first || tied.length === 1) return tied;
  const [open, ...alsoOpen] = tied.flatMap(({ known }) => known.filter(({ status }) => status === 'open'));
  if (!open) return [first];
  const finding = alsoOpen.reduce(
    (whole, other) => withEarlierAccounts(whole, [{ ...other.finding, aliases: undefined }]),
    open.finding,
  );
  const dismissed = first.known.filter(({ status }) => status === 'dismissed');
  return [{ ...first, known: [...dismissed, { ...open, finding }] }];
}

/** The posts that started a thread on a finding, oldest first. */
export const threadsOf = ({ versions }: Pick<Records, 'versions'>, finding: KnownFinding['finding']): CountingPost[] =>
  unique(
    idsOf(finding).flatMap(
      (id) =>
        versions
          .get(id)
          ?.filter(({ startsThread }) => startsThread)
          .map(({ post }) => post) ?? [],
    ),
  );
