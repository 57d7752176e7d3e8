// Splits a patch that a user handed us into one section for each file. It accounts for every line, because a parser that
// skips what it does not know would drop another tool's note about a binary or a submodule without a word.
import { UsageError } from '../platform/errors.ts';

export type PatchSection = {
  /** The lines before the first hunk. */
  header: string[];
  /** The text of its hunks. It is parsed only if the file is going to be sent. */
  hunks: string;
};

type SplitPatch = {
  sections: PatchSection[];
  /** The lines that are no part of a section or of a commit message, with their numbers. */
  strayLines: { number: number; text: string }[];
};

const STARTS_SECTION = /^(diff |Index: )/;
const HEADER_LINE =
  /^((old|new|deleted file|new file) mode |(dis)?similarity index |(rename|copy) (from|to) |index \w|={10,}$|Binary files? .* (differ|has changed)$|Cannot display: |svn:mime-type )/;
const HUNK_HEADER = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/;
// What `git log`, `git format-patch`, Mercurial and quilt put before a diff.
const STARTS_MESSAGE =
  /^(From \w{40}|commit \w{7}|[0-9a-f]{7,} |# HG changeset|(From|Subject|Description|Author): |-- $)/;
const SAYS_NOTHING =
  /^(\W*|```\w+| .* \| +(\d+ [+-]*|\d+|Bin.*)| \d+ files? changed.*| ((create|delete) mode|mode change|rename|copy|rewrite) .*|:\d{6} \d{6} .*|(\d+\t\d+|-\t-)\t.*|Files .* are identical)$/;

export function splitPatch(saved: string): SplitPatch {
  const lines = new LineReader(withoutEditorMarks(saved));
  const split: SplitPatch = { sections: [], strayLines: [] };
  let inMessage = false;
  while (lines.current !== undefined) {
    const line = lines.current;
    refuseOtherForms(line);
    if (lines.atFileNames() || (STARTS_SECTION.test(line) && startsSection(line, lines.peek()))) {
      const { header, hunks } = readSection(lines);
      // A name that really ends in a space has a tab after it.
      split.sections.push({ header: header.map((text) => (text.endsWith(' ') ? text.trimEnd() : text)), hunks });
      inMessage = false;
      continue;
    }
    if (!inMessage && line.startsWith('@@ ')) throw damaged(`the hunk at line ${lines.number} belongs to no file`);
    inMessage ||= STARTS_MESSAGE.test(line);
    // A note on a file can follow a commit message with nothing in between.
    if (
      inMessage ? /^(Submodule \S+ \w+\.\.|Only in \S+: |Binary files .* differ$)/.test(line) : !SAYS_NOTHING.test(line)
    )
      split.strayLines.push({ number: lines.number, text: line });
    lines.next();
  }
  return split;
}

/** A line of a commit message can start with "diff" too, but no header follows it. */
const startsSection = (line: string, next = '') =>
  line.startsWith('diff --git ') || HEADER_LINE.test(next) || next.startsWith('--- ');

function readSection(lines: LineReader): PatchSection {
  const header: string[] = [];
  if (!lines.atFileNames()) header.push(lines.next());
  // Subversion can put a `diff --git` line after its own.
  while (
    HEADER_LINE.test(lines.current ?? '') ||
    (header.at(-1)?.startsWith('===') && lines.current?.startsWith('diff --git '))
  ) {
    header.push(lines.next());
  }
  if (lines.current === 'GIT binary patch') {
    header.push(lines.next());
    while (/^((literal|delta) \d+|[A-Za-z]\S{5,65}|)$/.test(lines.current ?? ' ')) lines.next();
  }
  if (!lines.atFileNames()) {
    if (lines.current?.startsWith('--- ')) throw damaged('it ends inside the header of a file');
    return { header, hunks: '' };
  }

  header.push(lines.next(), lines.next());
  const start = lines.offset;
  while (lines.current?.startsWith('@@')) skipHunk(lines);
  // Subversion names a file without a hunk when only its properties changed.
  if (lines.offset === start && !header[0]?.startsWith('Index: ')) throw damaged('a file has no hunk');
  return { header, hunks: lines.textFrom(start) };
}

function skipHunk(lines: LineReader): void {
  const { number, offset } = lines;
  const counts = HUNK_HEADER.exec(lines.next());
  let [oldLeft, newLeft, changes] = [Number(counts?.[1] ?? 1), Number(counts?.[2] ?? 1), 0];
  while (counts && lines.current !== undefined && (oldLeft > 0 || newLeft > 0 || lines.current.startsWith('\\'))) {
    // Editors strip the space from a blank line of context.
    const marker = lines.current[0] ?? ' ';
    if (!' +-\\'.includes(marker)) break;
    oldLeft -= Number(marker === ' ' || marker === '-');
    newLeft -= Number(marker === ' ' || marker === '+');
    changes += Number(marker === '+' || marker === '-');
    lines.next();
  }
  if (counts && oldLeft === 0 && newLeft === 0 && changes > 0) return;
  if (/\[-.*-\]|\{\+.*\+\}|\n~\n/.test(lines.textFrom(offset, 5000))) {
    throw new UsageError('the patch is a word diff, which has no whole lines; make it again without --word-diff');
  }
  throw damaged(`the hunk at line ${number} does not have the lines that its header counts`);
}

function refuseOtherForms(line: string): void {
  if (/^diff --(cc|combined) /.test(line)) {
    throw new UsageError('the patch is a combined diff of a merge; diff against one parent');
  }
  if (line.startsWith('\u001b['))
    throw new UsageError('the patch is coloured; make it again with --no-color (or --color=never)');
  if (line === '***************')
    throw new UsageError('the patch is a context diff (diff -c); make it again with diff -u');
}

const damaged = (why: string) =>
  new UsageError(`the patch is damaged or cut off (${why}); make it again with git diff`);

/** A lone CR is a line end only in a text that has no other. */
const withoutEditorMarks = (saved: string) => saved.replaceAll(saved.includes('\n') ? '\r\n' : '\r', '\n');

/** Walks through a text line by line. Splitting it would take many times its size in memory. */
class LineReader {
  /** Undefined at the end of the text. */
  current: string | undefined;
  number = 1;
  offset = 0;
  readonly #text: string;

  constructor(text: string) {
    this.#text = text;
    this.current = this.#lineAt(0);
  }

  /** Returns the current line, and moves on to the one after it. */
  next(): string {
    const line = this.current ?? '';
    this.offset += line.length + 1;
    this.number++;
    this.current = this.#lineAt(this.offset);
    return line;
  }

  peek(): string | undefined {
    return this.#lineAt(this.offset + (this.current?.length ?? 0) + 1);
  }

  atFileNames(): boolean {
    return Boolean(this.current?.startsWith('--- ') && this.peek()?.startsWith('+++ '));
  }

  /** The text from an earlier offset to the current line, and `more` characters beyond it. */
  textFrom(offset: number, more = 0): string {
    return this.#text.slice(offset, this.offset + more);
  }

  #lineAt(offset: number): string | undefined {
    if (offset >= this.#text.length) return undefined;
    const end = this.#text.indexOf('\n', offset);
    return this.#text.slice(offset, end < 0 ? undefined : end);
  }
}
