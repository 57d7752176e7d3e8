// Turns a reviewer's replacement for its quote into an edit of whole lines, or else into advice that cannot be applied.
// `findings apply`, the forges' suggestions, SARIF, the page and a proof's patch all use the edit that is made here.

import type { Place, ReviewerFinding } from '../../../schemas/report.ts';
import { isNotebook } from '../../change/notebook.ts';
import { KB } from '../../platform/read-text.ts';
import { MASK } from '../../platform/secrets.ts';
import { FileScopes } from '../scopes.ts';
import { applyEdit, occurrencesNear } from './edit.ts';
import { cellAt } from './notebook-cell.ts';
import { type LineEdit, linesOfCode, placesOfQuote, readingsOf } from './readings.ts';
import type { SyntaxCheck } from './syntax.ts';

/** Both are as the reviewer wrote them, with their indentation. */
export type Proposal = { quote: string; replacement: string };

const MAX_LENGTH = 8 * KB;

export async function toSuggestion(
  proposal: Proposal,
  { file, line, side }: Place,
  text: string | undefined,
  isSound: SyntaxCheck,
): Promise<Pick<ReviewerFinding, 'suggestion' | 'advice'>> {
  const [quote, replacement] = [linesOfCode(proposal.quote), linesOfCode(unfenced(proposal))];
  const advise = (why: string) => (replacement.length > 0 ? { advice: { text: replacement.join('\n'), why } } : {});
  if (quote.join() === replacement.join()) return {};
  if ((proposal.quote + proposal.replacement).includes(MASK)) return advise(MASKED);
  if (isNotCode(replacement) && !isNotCode(quote)) return advise('it is not the whole of the new code');
  if (text === undefined || line === null || side === 'old' || quote.length === 0) return advise(NOT_FOUND);

  const lines = text.split(/\r?\n/);
  const readings = await readingsIn(lines, line - 1, file, { quote, replacement }, isSound);
  if (!readings) return advise(NOT_FOUND);
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  for (const { first, last, lines: added } of readings) {
    const removed = lines.slice(first, last + 1);
    const edit = { file, line: first + 1, before: removed.join(lineEnd), after: added.join(lineEnd) };
    if (edit.before.includes(MASK)) return advise(MASKED);
    if (edit.before.includes('\uFFFD')) return advise('its lines are not UTF-8');
    if (edit.before.length > MAX_LENGTH) return advise('its lines are too long');
    if (edit.before === edit.after || !(await isSound(file, text, applyEdit(text, edit)))) continue;
    const isRepeated = occurrencesNear(removed, line, text, new FileScopes(text, file)).length > 1;
    return { suggestion: { ...edit, ...(isRepeated && { repeated: true }) } };
  }
  return advise('it would not fit the code around it');
}

const MASKED = 'a masked secret is involved';
const NOT_FOUND = "its quote is not at the finding's line exactly once";

/** Undefined if the quote is not there exactly once. In a notebook, the quote may be of the cell's code or of its JSON. */
async function readingsIn(
  lines: string[],
  index: number,
  file: string,
  code: { quote: string[]; replacement: string[] },
  isSound: SyntaxCheck,
): Promise<LineEdit[] | undefined> {
  const cell = isNotebook(file) ? cellAt(lines, index) : undefined;
  const inCell = cell && (await readingsIn(cell.code, index - cell.first, '', code, isSound));
  if (cell && inCell) {
    const edited = (one: LineEdit) => cell.code.toSpliced(one.first, one.last - one.first + 1, ...one.lines).join('\n');
    const sound = await Promise.all(inCell.map((one) => isSound('cell.py', cell.code.join('\n'), edited(one))));
    return inCell.filter((_, at) => sound[at]).map(cell.toFile);
  }
  const [place, another] = placesOfQuote(code.quote, lines, index);
  return place && !another ? readingsOf(code.quote, code.replacement, place, lines) : undefined;
}

const unfenced = ({ quote, replacement }: Proposal) =>
  quote.includes('```') ? replacement : (/^\s*```[\w+#-]*\r?\n([^]*)```\s*$/.exec(replacement)?.[1] ?? replacement);

/** A sentence, a diff, or code with a part left out. A parser catches few of these in Ruby, a shell script or YAML. */
function isNotCode(lines: string[]): boolean {
  const text = lines
    .join(' ')
    .replace(/`[^`]*`/g, 'code')
    .trim();
  const isSentence =
    /^\p{Lu}\p{Ll}+,?( [\p{L}']+,?){2}|^[\p{L}',]+( [\p{L}',]+){3,}[.…]*$|^(remove|delete) (this|these|the) /u.test(
      text,
    );
  const isDiff = lines.some((line) => line[0] === '+') && lines.every((line) => /^([-+ ]|@@|$)/.test(line));
  return isSentence || isDiff || lines.some((line) => /^\s*((#|\/\/|\/\*) ?(\.{3}|…).*|\.{3}|…)$/.test(line));
}
