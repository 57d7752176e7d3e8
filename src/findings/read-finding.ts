// Reads one finding from a reviewer's JSON, accepting the other key names and spellings that models use.

import { entriesAt, isRecord } from '../../backends/json.ts';
import { CLAIM_PLACEHOLDER } from '../../schemas/reply.ts';
import { SEVERITIES, type Severity } from '../../schemas/severity.ts';
import { textOf } from '../reviewers/reply-fields.ts';

/** One finding as a reviewer gave it, not yet checked against the code. */
export type RawFinding = {
  severity: Severity;
  file: string;
  line: number | null;
  claim: string;
  evidence: string;
  quote: string;
  test?: string;
  principle?: string;
  note?: string;
};

const SEVERITY_WORDS: Record<Severity, RegExp> = {
  critical: /^(critical|blocker|blocking|fatal|p0)$/,
  high: /^(high|major|severe|important|error|p1)$/,
  medium: /^(medium|moderate|warning|p2)$/,
  low: /^(low|minor|nit|nitpick|trivial|info|note|suggestion|p3|p4)$/,
};

const CLAIM_KEYS = [
  'claim',
  'description',
  'title',
  'message',
  'issue',
  'summary',
  'problem',
  'finding',
  'concern',
  'bug',
  'comment',
  'text',
];

const NOTHING = /^\s*(n\/a|none|null|unknown|-|)\s*$/i;

/** Undefined for an item with no claim. Nothing else about it is a reason to lose it. */
export function readFinding(value: unknown): RawFinding | undefined {
  if (!isRecord(value)) return undefined;
  const entries = [
    ...entriesAt(value, 'location'),
    ...Object.entries(value).filter(([key, field]) => key !== 'location' || !isRecord(field)),
  ];
  const fields = new Map(entries.map(([key, field]) => [key.toLowerCase(), field]));
  const first = (...keys: string[]) =>
    keys
      .map((key) => fields.get(key))
      .find((field) => field != null && !(typeof field === 'string' && NOTHING.test(field)));
  const [claim, detail] = CLAIM_KEYS.map((key) => fields.get(key)).filter(
    (field) => typeof field === 'string' && field.trim(),
  );
  if (!claim || isEcho(value)) return undefined;

  const place = textOf(first('file', 'path', 'filename', 'file_path', 'location'), 1000).replace(
    /^[`'"]+|[`'"]+$/g,
    '',
  );
  const [, file = place, suffix] = /^(.+?)[`'"]?(?::L?|#L|,? \(?lines? )(\d+)(?:[-–:]L?\d+)?\)?$/.exec(place) ?? [];
  const word = textOf(first('severity', 'priority', 'level'), 40);
  const firstWord = /\w+/.exec(word.normalize('NFKC').toLowerCase())?.[0] ?? '';
  const severity = SEVERITIES.find((known) => SEVERITY_WORDS[known].test(firstWord));
  const [test, principle] = [textOf(first('test'), 4000), textOf(first('principle'), 200)];
  return {
    severity: severity ?? 'medium',
    file,
    line: lineOf(first('line', 'lines', 'line_number', 'start_line')) ?? lineOf(suffix),
    claim: textOf(claim, 4000),
    evidence: textOf(first('evidence', 'details', 'rationale', 'explanation') ?? detail, 8000),
    quote: textOf(first('quote', 'snippet'), 4000),
    ...(test && { test }),
    ...(principle && { principle }),
    ...(!severity && {
      note: `${word ? `the severity "${word}" is unknown` : 'it gave no severity'}, so it counts as medium`,
    }),
  };
}

/** The brief's own example, sent back. */
export const isEcho = (value: unknown) => isRecord(value) && value.claim === `<${CLAIM_PLACEHOLDER}>`;

function lineOf(value: unknown): number | null {
  const line = Number(/-?\d+/.exec(textOf(value, 100))?.[0]);
  return Number.isSafeInteger(line) && line > 0 ? line : null;
}
