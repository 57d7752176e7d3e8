// Works out the report's `coverage`: for each changed file, which reviewers read it, or why none did.

import { type Coverage, OMISSIONS, type Omission } from '../../schemas/report.ts';
import type { Warning } from '../../schemas/warning.ts';
import { hasMediaName } from '../change/binary.ts';
import type { ChangedFile } from '../change/change.ts';
import type { Plan, ReviewSeat } from '../plan/plan.ts';
import { groupBy, unique } from '../platform/lists.ts';
import type { Reviewer } from '../reviewers/select.ts';

export const OMISSION_TEXT: Record<Omission, string> = {
  excluded: 'excluded by a glob or by the paths given',
  media: 'a picture, font or other media, so only listed',
  binary: 'binary, and it could run; check it yourself, then pass --exclude',
  pointer: 'only a pointer to its content is here; check it yourself, then pass --exclude',
  submodule: 'another repository; review it there, then pass --exclude',
  filtered: 'under a git filter that may encrypt it; commit it, or pass --allow-filter',
  unreadable: 'it cannot be read; mend its permissions, or pass --exclude',
  hidden_edit: 'git is told to ignore its edits; undo that with git update-index, or pass --exclude',
  not_in_patch: 'the patch names it without its content; make the patch with `git diff --text` or `diff -aruN`',
  not_understood: 'the patch has a line that is no part of a diff; remove it',
  over_budget: 'over the budget; raise --max-parts or --brief-kb',
  other_shard: 'in another shard',
  shards_differ: 'the shards cut it differently; give them all the same flags',
  unanswered: 'no reviewer answered for it',
};

/** Whether a file that was omitted for this reason is a gap. */
export const needsReader = (omission: Omission | undefined) =>
  omission !== undefined && omission !== 'excluded' && omission !== 'media';

/** Why nobody read a file, or undefined if it was read. Reports of earlier releases have the sentence but no code. */
export function omissionOf({ file, kind, omitted, omission }: Coverage): Omission | undefined {
  if (omitted === null || omission) return omission;
  if (kind === 'excluded') return kind;
  if (kind === 'binary') return hasMediaName(file) ? 'media' : 'binary';
  return OMISSIONS.find((code) => OMISSION_TEXT[code] === omitted) ?? 'unanswered';
}

/** `answered` holds the seats that answered. */
export function coverageOf({ diffs }: Plan, answered: ReviewSeat[]): Coverage[] {
  const [first = [], inNewCommits] = diffs.map((diff) => {
    const own = answered.filter(({ reviewer }) => diff.reviewers.includes(reviewer));
    const seatsByPart = groupBy(own, ({ part }): number | null => part);
    return diff.files.map((file) => {
      const pieces = file.parts.map((part) =>
        unique(seatsByPart.get(part)?.map(({ reviewer }) => reviewer.name) ?? []),
      );
      const unreadParts = file.parts.filter((part) => !seatsByPart.has(part));
      const { path, kind, cut } = file;
      return toCoverage({ file: path, kind, pieces, cut }, whyUnread(file, unreadParts, diff.ownParts));
    });
  });
  return inNewCommits ? withCaughtUpReaders(first, inNewCommits, diffs[1]?.reviewers ?? [], answered) : first;
}

/** A reviewer that was sent only the new commits read the rest of the change in an earlier round. */
function withCaughtUpReaders(
  whole: Coverage[],
  inNewCommits: Coverage[],
  caughtUp: Reviewer[],
  answered: ReviewSeat[],
) {
  const names = caughtUp
    .filter((reviewer) => answered.some((seat) => seat.reviewer === reviewer))
    .map(({ name }) => name);
  const newEntries = new Map(inNewCommits.map((entry) => [entry.file, entry]));
  return whole.map((entry) => {
    const readers = newEntries.get(entry.file)?.reviewers ?? names;
    if (readers.length === 0 || (entry.omission && !['unanswered', 'over_budget'].includes(entry.omission)))
      return entry;
    return toCoverage({ ...entry, pieces: entry.pieces.map((piece) => [...piece, ...readers]) }, 'unanswered');
  });
}

function whyUnread({ kind, unread }: ChangedFile, unreadParts: (number | null)[], ownParts: number[]): Omission {
  if (kind === 'excluded') return kind;
  if (unreadParts.includes(null)) return unread ?? 'over_budget';
  return ownParts.some((part) => unreadParts.includes(part)) ? 'unanswered' : 'other_shard';
}

/** Magpie's users look for this warning, so it repeats what the gap says. */
export function truncationWarnings(coverage: Coverage[]): Warning[] {
  const paths = coverage.filter(({ omission }) => omission === 'over_budget').map(({ file }) => file);
  return paths.length > 0 ? [{ code: 'diff_truncated', paths }] : [];
}

/** Combines the coverage of several reports on the same change. One report's `--exclude` does not excuse another's gap. */
export function joinCoverage(all: Coverage[]): Coverage[] {
  return [...groupBy(all, ({ file }) => file).values()].map((given) => {
    const entries = given.filter((entry) => omissionOf(entry) !== 'excluded');
    // Pieces line up only between runs that cut the file in the same places.
    const byCut = [...groupBy(entries, ({ cut, pieces }) => `${cut} ${pieces.length}`).values()].map((alike) => {
      const [first] = alike;
      const pieces = first.pieces.map((_, index) => unique(alike.flatMap((entry) => entry.pieces[index] ?? [])));
      const omissions = alike.map(omissionOf).filter((code) => code !== 'other_shard');
      const omission =
        omissions.find(needsReader) ??
        omissions.find(Boolean) ??
        (alike.length < entries.length ? 'shards_differ' : 'other_shard');
      return toCoverage({ ...first, pieces }, omission);
    });
    return {
      ...(byCut.find(({ omitted }) => !omitted) ??
        byCut.find(({ omission }) => needsReader(omission)) ??
        byCut[0] ??
        given[0]),
      reviewers: unique(byCut.flatMap(({ reviewers }) => reviewers)),
    };
  });
}

/** `reviewers` lists those who read every piece. If the file was only read by several together, it lists them all. */
function toCoverage(
  { file, kind, pieces, cut }: Pick<Coverage, 'file' | 'kind' | 'pieces' | 'cut'>,
  ifUnread: Omission,
): Coverage {
  const read = pieces.length > 0 && pieces.every(({ length }) => length > 0);
  const ofAnyPiece = unique(pieces.flat());
  const ofEveryPiece = ofAnyPiece.filter((name) => pieces.every((readers) => readers.includes(name)));
  return {
    file,
    reviewers: read && ofEveryPiece.length === 0 ? ofAnyPiece : ofEveryPiece,
    ...(read ? { omitted: null } : { omitted: OMISSION_TEXT[ifUnread], omission: ifUnread }),
    kind,
    pieces,
    ...(cut && { cut }),
  };
}
