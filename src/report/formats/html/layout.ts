// Decides which files and lines the page shows, and where each finding goes. Every finding gets exactly one place.

import type { Coverage, Finding, Report } from '../../../../schemas/report.ts';
import type { SavedDiff } from '../../../../schemas/saved-review.ts';
import { groupBy, sum, unique } from '../../../platform/lists.ts';
import { type Block, blockOfHunk, joinExcerpts, MAX_LINE_LENGTH, type Row, type Side } from './code/rows.ts';

type FileDiff = SavedDiff['files'][number];

export type FileLayout = {
  path: string;
  diff: FileDiff | undefined;
  coverage: Coverage | undefined;
  /** Set if its diff does not fit on the page. Its findings then show their excerpts. */
  tooLarge: boolean;
  blocks: Block[];
  findings: Finding[];
  /** The findings under each row. Those under `undefined` are about the file as a whole. */
  findingsAt: Map<Row | undefined, Finding[]>;
};

export type Layout = {
  hasDiff: boolean;
  /** The findings that name no file, and those that name code that does not exist. */
  general: Finding[];
  notFound: Finding[];
  files: FileLayout[];
  /** How many changed files without findings did not fit. */
  filesLeftOut: number;
};

// With much more than this, a browser takes many seconds to open the page.
const MAX_FILES_WITHOUT_FINDINGS = 1000;
const FILE_LIMIT = { lines: 5000, characters: 500_000 };
const PAGE_LIMIT = { lines: 30_000, characters: 3_000_000 };

export function layOut(report: Report, diff: SavedDiff | undefined): Layout {
  const notFound = report.findings.filter(({ location }) => location === 'not_found');
  const located = report.findings.filter(({ location }) => location !== 'not_found');
  const findingsIn = groupBy(located, ({ file }) => file);
  const diffs = new Map(diff?.files.map((file) => [file.path, file]));
  const coverage = new Map(report.coverage.map((entry) => [entry.file, entry]));

  const withFindings = [...findingsIn.keys()].filter(Boolean);
  const others = [...diffs.keys()].filter((path) => !findingsIn.has(path));
  const shown = new Set([...withFindings, ...others.slice(0, MAX_FILES_WITHOUT_FINDINGS)]);
  const fitting = diffsThatFit([...shown].flatMap((path) => diffs.get(path) ?? []));

  const files = unique([...diffs.keys(), ...report.files, ...withFindings.toSorted()])
    .filter((path) => shown.has(path))
    .map((path): FileLayout => {
      const file = diffs.get(path);
      const findings = findingsIn.get(path) ?? [];
      const tooLarge = file !== undefined && !fitting.has(file);
      const hunks = file && !tooLarge ? file.hunks.map(blockOfHunk) : [];
      const heading = hunks.length > 0 ? 'Outside the diff' : 'Excerpt';
      const placed = placeFindings(findings, hunks, heading);
      return { path, diff: file, coverage: coverage.get(path), tooLarge, findings, ...placed };
    });
  return {
    hasDiff: diff !== undefined,
    general: findingsIn.get('') ?? [],
    notFound,
    files,
    filesLeftOut: Math.max(0, others.length - MAX_FILES_WITHOUT_FINDINGS),
  };
}

/** The room goes to the files in the order given. */
function diffsThatFit(files: FileDiff[]): Set<FileDiff> {
  const room = { ...PAGE_LIMIT };
  const fitting = new Set<FileDiff>();
  for (const file of files) {
    const lines = sum(file.hunks.map((hunk) => hunk.lines.length));
    if (lines > Math.min(FILE_LIMIT.lines, room.lines)) continue;
    // A very long line is cut when it is shown, so it counts only in part.
    const lengths = file.hunks.flatMap((hunk) => hunk.lines.map(({ length }) => Math.min(length, MAX_LINE_LENGTH)));
    const characters = sum(lengths);
    if (characters > Math.min(FILE_LIMIT.characters, room.characters)) continue;
    room.lines -= lines;
    room.characters -= characters;
    fitting.add(file);
  }
  return fitting;
}

/** A finding goes under its line in the diff, or else under its line in its own excerpt. */
function placeFindings(findings: Finding[], hunks: Block[], excerptHeading: string) {
  const rows = findings.length > 0 ? hunks.flatMap((hunk) => hunk.rows) : [];
  const byNumber = (side: Side) => new Map(rows.map((row) => [row[side], row]));
  const numbered = { old: byNumber('old'), new: byNumber('new') };
  const rowInDiff = ({ in_diff, side, line }: Finding) =>
    in_diff && line !== null ? numbered[side].get(line) : undefined;
  const excerpts = joinExcerpts(
    findings.filter((finding) => !rowInDiff(finding)),
    excerptHeading,
  );
  return {
    blocks: [...hunks, ...excerpts.blocks].sort((a, b) => a.start - b.start),
    findingsAt: groupBy(findings, (finding) => rowInDiff(finding) ?? excerpts.rows.get(finding)),
  };
}
