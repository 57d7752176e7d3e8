// Groups findings that describe the same problem, by the words that they share and the place that they point at.

import { similarities } from './similarity.ts';

export type Clusterable = {
  seat: string;
  file: string | null;
  line: number | null;
  claim: string;
  evidence: string;
  quote?: string;
  /** The other places where its reviewer saw the same fault. */
  related?: { file: string; line: number }[];
};

// Leaving out each pull request of the tuning data in turn gives this value every time, and 0.22 to 0.26 score alike.
const MIN_SIMILARITY = 0.24;
// A cause and its symptom are worded differently, so less is needed where one finding names the other's place.
const MIN_SIMILARITY_IF_RELATED = 0.02;

// Lines this close are one statement, and lines further apart than a typical function are two places.
export const SAME_STATEMENT_LINES = 3;
export const SAME_FUNCTION_LINES = 25;
// A match counts half at this distance, which is also the distance assumed when a line is unknown.
const HALF_CLOSENESS_LINES = 5;

// Comparing is quadratic in time and memory, so a larger run is merged in batches.
const MAX_BATCH = 2500;

/**
 * Partitions findings into groups that each describe one problem in one place, with at most one finding per seat.
 * Neither the groups nor their order depend on the order of the input.
 * Groups are joined by average link, so a finding without a place cannot pull two places together.
 */
export function cluster<T extends Clusterable>(findings: readonly T[]): T[][] {
  return batches(findings.toSorted(byPlaceThenWording)).flatMap((batch) => {
    const cosines = similarities(batch);
    const origins = toOrigins(batch);
    const singles = batch.map((_, index) => [index]);
    const groups = join(singles, cosines, origins);
    // A group's pooled wording can match a finding that no single member matched well enough.
    const pooled = groups.length < singles.length ? join(groups, cosines, origins) : groups;
    return pooled.map((group) => group.sort((a, b) => a - b).map((index) => batch[index]!));
  });
}

// Every later tie is settled by position, so this order is what makes the input's order irrelevant.
function byPlaceThenWording(a: Clusterable, b: Clusterable): number {
  return (
    compare(a.file ?? '', b.file ?? '') ||
    compare(a.line ?? -Infinity, b.line ?? -Infinity) ||
    compare(a.claim, b.claim) ||
    compare(a.evidence, b.evidence) ||
    compare(a.quote ?? '', b.quote ?? '') ||
    compare(a.seat, b.seat)
  );
}

function compare<T extends string | number>(a: T, b: T): number {
  if (a === b) return 0;
  return a < b ? -1 : 1;
}

function batches<T extends Clusterable>(sorted: T[]): T[][] {
  const result: T[][] = [];
  for (let start = 0; start < sorted.length; ) {
    const end = start + MAX_BATCH < sorted.length ? cleanestCut(sorted, start) : sorted.length;
    result.push(sorted.slice(start, end));
    start = end;
  }
  return result;
}

// Cuts between files if it can, else at the widest gap between lines, else between different claims.
function cleanestCut(sorted: Clusterable[], start: number): number {
  let cut = start + MAX_BATCH;
  let widest = 0;
  for (let index = cut; index > start; index--) {
    const before = sorted[index - 1]!;
    const after = sorted[index]!;
    if ((before.file ?? '') !== (after.file ?? '')) return index;
    const gap = (after.line ?? 0) - (before.line ?? after.line ?? 0) || (before.claim === after.claim ? 0 : 0.5);
    if (gap > widest && index > start + MAX_BATCH / 2) [cut, widest] = [index, gap];
  }
  return cut;
}

/** Who raised a finding and where. Texts are numbered, because millions of pairs compare them. */
type Origin = {
  seat: number;
  file: number;
  quote: number;
  line: number | null;
  related: { file: number; line: number }[];
};
const UNKNOWN = 0;

function toOrigins(findings: Clusterable[]): Origin[] {
  const numbers = new Map([['', UNKNOWN]]);
  const numberOf = (text: string): number => {
    if (!numbers.has(text)) numbers.set(text, numbers.size);
    return numbers.get(text)!;
  };
  return findings.map(({ seat, file, quote, line, related = [] }) => ({
    related: related.map((place) => ({ file: numberOf(place.file), line: place.line })),
    seat: numberOf(seat),
    file: numberOf(file ?? ''),
    // V8 hashes a very long string by its length alone, which would make this map quadratic.
    quote: numberOf(quote?.trim().slice(0, 1000) ?? ''),
    line,
  }));
}

const namesPlaceOf = ({ related }: Origin, { file, line }: Origin) =>
  related.length > 0 &&
  line !== null &&
  related.some((place) => place.file === file && Math.abs(place.line - line) <= 1);

const areRelated = (a: Origin, b: Origin) => namesPlaceOf(a, b) || namesPlaceOf(b, a);

/** 1 on the same line, less with distance, and 0 for two findings that may never share a group. */
function closeness(a: Origin, b: Origin): number {
  if (a.seat === b.seat) return 0;
  if (areRelated(a, b)) return 1;
  if (a.file !== b.file && a.file !== UNKNOWN && b.file !== UNKNOWN) return 0;
  if (a.line === null || b.line === null) return 0.5;
  const distance = Math.abs(a.line - b.line);
  // The same code quoted at two lines is two copies of that code.
  const reach = a.quote === b.quote && a.quote !== UNKNOWN ? SAME_STATEMENT_LINES : SAME_FUNCTION_LINES;
  return distance <= reach ? 1 / (1 + distance / HALF_CLOSENESS_LINES) : 0;
}

type Group = number[];
/** The lower triangle of a symmetric matrix. */
type Triangle = Float32Array[];

function at(triangle: Triangle, a: number, b: number): number {
  return a > b ? triangle[a]![b]! : triangle[b]![a]!;
}

function join(groups: Group[], cosines: Triangle, origins: Origin[]): Group[] {
  const lengths = groups.map((group) => Math.sqrt(sumBetween(group, group, cosines)));
  const anyRelated = origins.some(({ related }) => related.length > 0);
  const scores = groups.map((group, a) => {
    const row = new Float32Array(a).fill(-Infinity);
    for (let b = 0; b < a; b++) {
      const weight = leastCloseness(group, groups[b]!, origins);
      if (weight === 0) continue;
      const cosine = sumBetween(group, groups[b]!, cosines) / (lengths[a]! * lengths[b]!);
      const related =
        anyRelated && group.some((one) => groups[b]!.some((other) => areRelated(origins[one]!, origins[other]!)));
      // Distance scales the margin, not the cosine: it picks between matches but does not undo one.
      row[b] = weight * (cosine - (related ? MIN_SIMILARITY_IF_RELATED : MIN_SIMILARITY));
    }
    return row;
  });
  return averageLink(scores).map((linked) => linked.flatMap((index) => groups[index]!));
}

function sumBetween(group: Group, other: Group, cosines: Triangle): number {
  let sum = 0;
  for (let a = 0; a < group.length; a++) {
    for (let b = 0; b < other.length; b++) sum += at(cosines, group[a]!, other[b]!);
  }
  return sum;
}

function leastCloseness(group: Group, other: Group, origins: Origin[]): number {
  let least = 1;
  for (let a = 0; a < group.length && least > 0; a++) {
    for (let b = 0; b < other.length && least > 0; b++) {
      least = Math.min(least, closeness(origins[group[a]!]!, origins[other[b]!]!));
    }
  }
  return least;
}

/**
 * Joins rows while their mean score is positive, overwriting `scores`. A score of -Infinity survives averaging, so
 * it keeps whole groups apart. Following a chain of best partners until two choose each other takes quadratic time.
 */
function averageLink(scores: Triangle): Group[] {
  const groups = scores.map((_, index) => [index]);
  const open = scores.map((_, index) => index);
  const chain: number[] = [];
  while (open.length > 0) {
    const current = chain.pop() ?? open[0]!;
    const partner = bestPartner(scores, open, current, chain.at(-1));
    if (partner !== undefined && partner !== chain.at(-1)) {
      chain.push(current, partner);
      continue;
    }
    open.splice(open.indexOf(current), 1);
    if (partner === undefined) continue;

    chain.pop();
    const share = groups[current]!.length / (groups[current]!.length + groups[partner]!.length);
    for (const other of open) {
      if (other === partner) continue;
      const mean = share * at(scores, current, other) + (1 - share) * at(scores, partner, other);
      scores[Math.max(partner, other)]![Math.min(partner, other)] = mean;
    }
    groups[partner]!.push(...groups[current]!.splice(0));
  }
  return groups.filter((group) => group.length > 0);
}

// A tie goes to the previous link, so the chain cannot run in a circle.
function bestPartner(scores: Triangle, open: number[], current: number, previous?: number): number | undefined {
  let best = previous;
  let bestScore = previous === undefined ? 0 : at(scores, current, previous);
  for (const other of open) {
    if (other === current) continue;
    const score = at(scores, current, other);
    if (score > bestScore) {
      best = other;
      bestScore = score;
    }
  }
  return best;
}
