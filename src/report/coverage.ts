// Works out the report's `coverage`: for each changed file, which reviewers read it, or why none did.

import { type Coverage, OMISSIONS, type Omission } from '../../schemas/report.ts';
import type { Warning } from '../../schemas/warning.ts';
import type { ChangedFile } from '../change/change.ts';
import { isBulk, isKnownBinary, isOnlyListed } from '../change/kinds.ts';
import type { Plan, ReviewSeat } from '../plan/plan.ts';
import { groupBy, unique } from '../platform/lists.ts';

export const OMISSION_TEXT: Record<Omission, string> = {
  binary: 'binary, so only listed',
  excluded: 'excluded by a glob',
  encrypted: 'it is under an encrypting filter; commit it to have the stored form listed',
  binary_in_patch: 'the patch calls it binary; make it with `git diff --text`',
  over_budget: 'over the budget; raise --max-parts or --brief-kb',
  other_shard: 'in another shard',
  shards_differ: 'the shards cut it differently; give them all the same flags',
  unanswered: 'no reviewer answered for it',
};

/** Why nobody read a file, or undefined if it was read. Reports of earlier releases have the sentence but no code. */
export const omissionOf = ({ omitted, omission }: Coverage): Omission | undefined =>
  omitted === null
    ? undefined
    : (omission ?? OMISSIONS.find((code) => OMISSION_TEXT[code] === omitted) ?? 'unanswered');

/** `answered` holds the seats that answered. */
export function coverageOf({ files, ownParts }: Plan, answered: ReviewSeat[]): Coverage[] {
  const seatsByPart = groupBy(answered, ({ part }): number | null => part);
  return files.map((file) => {
    const pieces = file.parts.map((part) => unique(seatsByPart.get(part)?.map(({ reviewer }) => reviewer.name) ?? []));
    const unreadParts = file.parts.filter((part) => !seatsByPart.has(part));
    return toCoverage(
      { file: file.path, kind: file.kind, pieces, cut: file.cut },
      whyUnread(file, unreadParts, ownParts),
    );
  });
}

function whyUnread({ kind, withheld }: ChangedFile, unreadParts: (number | null)[], ownParts: number[]): Omission {
  if (kind === 'binary' || kind === 'excluded') return kind;
  if (unreadParts.includes(null)) return withheld ?? 'over_budget';
  return ownParts.some((part) => unreadParts.includes(part)) ? 'unanswered' : 'other_shard';
}

/** Warnings about the files that the plan sends to nobody, or sends without their content. */
export function coverageWarnings({ files }: Plan): Warning[] {
  const unsent = files.filter(({ kind, withheld, parts }) => !isOnlyListed(kind) && !withheld && parts.includes(null));
  const warning = (code: Extract<Warning, { paths: string[] }>['code'], about: ChangedFile[]): Warning[] =>
    about.length > 0 ? [{ code, paths: about.map(({ path }) => path) }] : [];
  const isUnknownBinary = ({ kind, path, status }: ChangedFile) =>
    kind === 'binary' && status !== 'deleted' && !isKnownBinary(path);
  const isSubmodule = ({ hunks }: ChangedFile) =>
    hunks.some(({ lines }) => lines.length <= 2 && lines.at(-1)?.startsWith('+Subproject commit '));
  return [
    ...warning(
      'diff_truncated',
      unsent.filter(({ kind }) => !isBulk(kind)),
    ),
    ...warning(
      'bulk_files_dropped',
      unsent.filter(({ kind }) => isBulk(kind)),
    ),
    ...warning('unknown_binaries', files.filter(isUnknownBinary)),
    ...warning('submodules', files.filter(isSubmodule)),
  ];
}

/** Combines the coverage of several reports on the same change. */
export function joinCoverage(all: Coverage[]): Coverage[] {
  return [...groupBy(all, ({ file }) => file).values()].map((entries) => {
    // Pieces line up only between runs that cut the file in the same places.
    const byCut = [...groupBy(entries, ({ cut }) => cut).values()].map((alike) => {
      const [first] = alike;
      const { kind } = alike.find((entry) => !isOnlyListed(entry.kind)) ?? first;
      const pieces = first.pieces.map((_, index) => unique(alike.flatMap((entry) => entry.pieces[index] ?? [])));
      const omission =
        alike.map(omissionOf).find((code) => code && code !== 'other_shard') ??
        (alike.length < entries.length ? 'shards_differ' : 'other_shard');
      return toCoverage({ ...first, kind, pieces }, omission);
    });
    return {
      ...(byCut.find(({ omitted }) => !omitted) ?? byCut[0] ?? entries[0]),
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
