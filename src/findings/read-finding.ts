// Reads one finding from a reviewer's JSON, accepting the other key names and spellings that models use.

import { CLAIM_PLACEHOLDER } from '../../schemas/reply.ts';
import type { ReviewerFinding } from '../../schemas/report.ts';
import { SEVERITIES } from '../../schemas/severity.ts';
import { splitArgs } from '../platform/args.ts';
import { at, entriesAt, isRecord } from '../platform/json.ts';
import { textOf } from '../reviewers/reply-fields.ts';
import type { Pointer } from './locate.ts';
import { priorityIn, severityIn } from './read-severity.ts';
import type { Proposal } from './suggestions/suggestion.ts';

/** One finding as a reviewer gave it, not yet checked against the code. */
export type RawFinding = Pick<
  ReviewerFinding,
  | 'severity'
  | 'file'
  | 'line'
  | 'claim'
  | 'evidence'
  | 'quote'
  | 'test'
  | 'principle'
  | 'note'
  | 'severity_unknown'
  | 'preexisting'
> & { related?: Pointer[]; proposal?: Proposal };

const MAX_RELATED = 10;
const MAX_CODE_LENGTH = 4000;

const CLAIM_KEYS = splitArgs(
  'claim description title message issue summary problem finding concern bug comment text body',
);
const SEVERITY_KEYS = ['severity', 'priority', 'level'];
const PLACE_KEYS = ['location', 'code_location'];

const PLACEHOLDER = /^\s*(n\/a|none|null|unknown|-|)\s*$/i;

/** Whether a value is meant as a finding, even if it cannot be read as one. */
export const looksLikeFinding = (value: unknown): value is Record<string, unknown> =>
  isRecord(value) && Object.keys(value).some((key) => ['claim', ...SEVERITY_KEYS].includes(key.toLowerCase()));

/** The brief's own example, sent back. */
export const isEcho = (value: unknown) => isRecord(value) && value.claim === `<${CLAIM_PLACEHOLDER}>`;

/** Returns undefined only if the value has no claim. */
export function readFinding(value: unknown): RawFinding | undefined {
  if (!isRecord(value) || isEcho(value)) return undefined;
  const entries = [
    ...PLACE_KEYS.flatMap((key) => entriesAt(value, key)),
    ...Object.entries(value).filter(([key, field]) => !(PLACE_KEYS.includes(key) && isRecord(field))),
  ];
  const fields = new Map(entries.map(([key, field]) => [key.toLowerCase(), field]));
  const first = (...keys: string[]) =>
    keys
      .map((key) => fields.get(key))
      .find((field) => field != null && !(typeof field === 'string' && PLACEHOLDER.test(field)));
  const [claim, detail] = CLAIM_KEYS.map((key) => fields.get(key)).filter(
    (field) => typeof field === 'string' && field.trim(),
  );
  if (!claim) return undefined;

  const place = splitPlace(
    textOf(first('file', 'path', 'filename', 'file_path', 'absolute_file_path', 'location'), 1000),
  );
  const test = textOf(first('test'), 4000);
  const principle = textOf(first('principle'), 200);
  const related = [first('related')]
    .flat()
    .slice(0, MAX_RELATED)
    .flatMap((entry) => readPointer(entry) ?? []);
  const quote = first('quote', 'snippet');
  const proposal = readProposal(quote, fields.get('suggestion'));
  const { severity, ...ifUnknown } = readSeverity(fields, textOf(claim, 10));
  return {
    severity,
    file: place.file,
    line: lineIn(first('line', 'lines', 'line_number', 'start_line', 'line_range')) ?? place.line,
    claim: textOf(claim, 4000),
    evidence: textOf(first('evidence', 'details', 'rationale', 'explanation') ?? detail, 8000),
    quote: textOf(quote, MAX_CODE_LENGTH),
    ...(related.length > 0 && { related }),
    ...(proposal && { proposal }),
    ...(first('preexisting') === true && { preexisting: true }),
    ...(test && { test }),
    ...(principle && { principle }),
    ...ifUnknown,
  };
}

/** An empty suggestion is a deletion. One that was cut short would break the code, so a long one is dropped. */
function readProposal(quote: unknown, replacement: unknown): Proposal | undefined {
  if (typeof replacement !== 'string' || replacement.length > MAX_CODE_LENGTH) return undefined;
  if (replacement.trim() && PLACEHOLDER.test(replacement)) return undefined;
  const isWhole = typeof quote === 'string' && quote.length <= MAX_CODE_LENGTH;
  return { quote: isWhole ? quote.toWellFormed() : '', replacement: replacement.toWellFormed() };
}

/** A place is given as an object, or as a text such as `a.py:12`. */
function readPointer(value: unknown): Pointer | undefined {
  const { file, line } = splitPlace(textOf(isRecord(value) ? (value.file ?? value.path) : value, 1000));
  return file
    ? { file, line: lineIn(at(value, 'line')) ?? line, quote: textOf(at(value, 'quote'), MAX_CODE_LENGTH) }
    : undefined;
}

/** If a finding is rated under several keys, or by a tag such as `[P1]` before its claim, the most severe counts. */
function readSeverity(
  fields: Map<string, unknown>,
  claimStart: string,
): Pick<RawFinding, 'severity' | 'note' | 'severity_unknown'> {
  const [given = '', priority = '', level = ''] = SEVERITY_KEYS.map((key) => textOf(fields.get(key), 80));
  const ratings = [
    severityIn(given),
    priorityIn(priority),
    severityIn(level),
    severityIn(/^\[(P\d)\]/.exec(claimStart)?.[1] ?? ''),
  ];
  const severity = SEVERITIES.find((known) => ratings.includes(known));
  if (severity) return { severity };
  const word = given || priority || level;
  const note = `${word ? `the severity "${word}" is unknown` : 'it gave no severity'}, so it is listed as medium`;
  return { severity: 'medium', note, severity_unknown: true };
}

/** Takes the line numbers off a path such as `a.py:12`, `a.py#L2-L3`, `a.py:2-3,10-12` or `a.py (line 12)`. */
function splitPlace(text: string): { file: string; line: number | null } {
  const place = text.replace(/^[`'"]+|[`'"]+$/g, '');
  const [, file = place, line] = /^(.+?)[`'"]?(?:: ?L?|#L|,? \(?lines? )(\d+)(?:[-–:, L]+\d+)*\)?$/.exec(place) ?? [];
  return { file, line: lineIn(line) };
}

function lineIn(value: unknown): number | null {
  const line = Number(/-?\d+/.exec(textOf(value, 100))?.[0]);
  return Number.isSafeInteger(line) && line > 0 ? line : null;
}
