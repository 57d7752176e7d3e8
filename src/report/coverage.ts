import type { Coverage } from '../../schemas/report.ts';
import { isBulk, isKnownBinary, isOnlyListed } from '../change/kinds.ts';
import type { Job } from '../job.ts';
import type { SortedFile } from '../plan/parts.ts';
import type { Seating } from '../plan/plan.ts';
import { groupBy, unique } from '../platform/lists.ts';
import { some } from '../platform/text.ts';

export const OMITTED = {
  binary: 'binary, so only listed',
  excluded: 'excluded by a glob',
  budget: 'over the budget; raise --max-parts or --brief-kb',
  shard: 'in another shard',
  mismatch: 'the shards cut it differently; give them all the same flags',
  unanswered: 'no reviewer answered for it',
};

/** Who read which file, given the seats that answered. What was never sent also gets a warning. */
export function coverageOf(
  { files, warnings }: Job,
  { placed, cuts, inShard }: Seating,
  answered: { reviewer: string; part: number }[],
): Coverage[] {
  const byPart = groupBy(answered, ({ part }) => part - 1);
  const coverage = files.map((file) => {
    const parts = placed.get(file.path) ?? [null];
    const pieces = parts.map((part) => unique(byPart.get(part ?? -1)?.map(({ reviewer }) => reviewer) ?? []));
    const unread = parts.filter((_, index) => pieces[index]?.length === 0);
    const cut = cuts.get(file.path);
    return { ...entry(file.path, file.kind, pieces, whyUnread(file, unread, inShard)), ...(cut && { cut }) };
  });
  const unsent = coverage.filter(({ omitted }) => omitted === OMITTED.budget);
  const warn = (what: string, entries: { file: string }[]) =>
    entries.length > 0 && warnings.push(`${what}: ${some(entries.map(({ file }) => file))}`);
  warn(
    'the diff is truncated, and these were not sent whole',
    unsent.filter(({ kind }) => !isBulk(kind)),
  );
  warn(
    'there was no room for these lockfiles or vendored, minified or generated files',
    unsent.filter(({ kind }) => isBulk(kind)),
  );
  const opaque = files.filter(
    ({ kind, path, status }) => kind === 'binary' && status !== 'deleted' && !isKnownBinary(path),
  );
  warn(
    'these binaries are of no known type, and nobody read them',
    opaque.map(({ path }) => ({ file: path })),
  );
  const modules = files.filter(({ hunks }) =>
    hunks.some(({ lines }) => lines.length <= 2 && lines.at(-1)?.startsWith('+Subproject commit ')),
  );
  warn(
    'reviewers see only the commit id of these submodules',
    modules.map(({ path }) => ({ file: path })),
  );
  return coverage;
}

function whyUnread({ kind, withheld }: SortedFile, unread: (number | null)[], inShard: Seating['inShard']): string {
  if (kind === 'binary' || kind === 'excluded') return OMITTED[kind];
  if (unread.includes(null)) return withheld ?? OMITTED.budget;
  return unread.some((part) => inShard(part ?? 0)) ? OMITTED.unanswered : OMITTED.shard;
}

/** Several reports' coverage of the same change, as one. */
export function joinCoverage(all: Coverage[]): Coverage[] {
  return [...groupBy(all, ({ file }) => file).values()].map((entries) => {
    // Pieces line up only between runs that cut the file alike.
    const cuts = [...groupBy(entries, ({ cut }) => cut).values()].map((alike) => {
      const { file, kind, pieces, cut } = alike[0];
      const reasons = alike.flatMap(({ omitted }) => omitted ?? []);
      const joined = pieces.map((_, index) => unique(alike.flatMap((one) => one.pieces[index] ?? [])));
      const why =
        reasons.find((reason) => reason !== OMITTED.shard) ??
        (alike.length < entries.length ? OMITTED.mismatch : OMITTED.shard);
      return {
        ...entry(file, (alike.find((one) => !isOnlyListed(one.kind)) ?? { kind }).kind, joined, why),
        ...(cut && { cut }),
      };
    });
    return {
      ...(cuts.find(({ omitted }) => !omitted) ?? cuts[0] ?? entries[0]),
      reviewers: unique(cuts.flatMap(({ reviewers }) => reviewers)),
    };
  });
}

/** `reviewers` are those who answered for every piece; if only several together did, all of them. */
function entry(file: string, kind: Coverage['kind'], pieces: string[][], whyNot: string): Coverage {
  const whole = pieces.length > 0 && pieces.every(({ length }) => length > 0);
  const anyPiece = unique(pieces.flat());
  const everyPiece = anyPiece.filter((name) => pieces.every((readers) => readers.includes(name)));
  return {
    file,
    reviewers: whole && everyPiece.length === 0 ? anyPiece : everyPiece,
    omitted: whole ? null : whyNot,
    kind,
    pieces,
  };
}
