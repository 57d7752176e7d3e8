// Reads the text of a review reply into findings, and says when it is no answer.

import { isRecord } from '../../backends/json.ts';
import { bySeverity } from '../../schemas/severity.ts';
import { jsonSpans } from '../platform/json-spans.ts';
import { plural } from '../platform/text.ts';
import { doubtAboutNone, PROSE_FINDING } from './empty-reply.ts';
import { isEcho, type RawFinding, readFinding } from './read-finding.ts';

const MAX_FINDINGS = 1000;

export type Reply = {
  findings: RawFinding[];
  /** The reply's objects, for the fields that a lens adds. */
  objects: unknown[];
  /** What was lost in reading it. */
  losses: string[];
  /** Why it is no answer. Whatever findings it holds still count. */
  error?: string;
  /** Whether a reply with a error seems to speak of a finding that could not be read. */
  hintsAtMore?: boolean;
};

/** Reads what models really write. It finds no findings only where the model clearly said that it had none. */
export function readReply(text: string): Reply {
  const spans = jsonSpans(text);
  if (!spans) return { findings: [], objects: [], losses: [], error: 'it holds too many fragments of JSON' };
  const replies = spans.filter(({ value }) => listIn(value));
  const broken = spans.filter(
    ({ value, start, end }) => value === undefined && HOLDS_FINDINGS.test(text.slice(start, end)),
  );
  const listed = [
    ...replies.flatMap(({ value }) => listIn(value) ?? []),
    ...broken.flatMap(({ inside }) => inside.flatMap((value) => listIn(value) ?? [])),
  ];
  const read = listed.flatMap((value) => readFinding(value) ?? []);
  const unreadable = listed.filter((value) => !isEcho(value)).length - read.length;

  const lastFull = replies.findLast(({ value }) => listIn(value)?.some(readFinding));
  const error = broken.some(({ start }) => start > (lastFull?.start ?? -1))
    ? 'it is cut off, or its JSON is broken'
    : read.length > 0
      ? undefined
      : listed.length > 0
        ? 'none of its findings has a claim'
        : doubtAboutNone(text, spans, replies);
  return {
    findings:
      read.length > MAX_FINDINGS
        ? read.sort((a, b) => bySeverity(a.severity, b.severity)).slice(0, MAX_FINDINGS)
        : read,
    objects: replies.filter(({ value }) => !listIn(value)?.some(isEcho)).flatMap(({ value }) => repliesIn(value)),
    losses: [
      ...(unreadable > 0 ? [`${plural(unreadable, 'item')} without a readable claim dropped`] : []),
      ...(read.length > MAX_FINDINGS
        ? [`only the ${MAX_FINDINGS} most severe of its ${read.length} findings are kept`]
        : []),
    ],
    error,
    hintsAtMore:
      error !== undefined &&
      !listed.some(isEcho) &&
      text.split(/["']severity["']/).length + Number(PROSE_FINDING.test(text) && read.length === 0) > read.length + 1,
  };
}

const HOLDS_FINDINGS = /["']?findings["']?\s{0,8}:\s{0,200}(\[\s{0,200}(?![\s.…])|$)|["'](claim|severity)["']\s{0,8}:/;

/** The objects that have a findings list. Models also wrap their reply in another key, or send several. */
function repliesIn(value: unknown, depth = 0): unknown[] {
  if (typeof value !== 'object' || value === null || depth > 3) return [];
  const own = Object.entries(value).some(([key, inner]) => isFindingsKey(key) && Array.isArray(inner));
  const others = Object.entries(value).filter(([key]) => !isFindingsKey(key));
  return [...(own ? [value] : []), ...others.flatMap(([, inner]) => repliesIn(inner, depth + 1))];
}

const isFindingsKey = (key: string) => key.toLowerCase() === 'findings';

/** Every entry of a findings list, and whatever else is plainly a finding. Undefined if the value is no reply. */
function listIn(value: unknown): unknown[] | undefined {
  const looksLikeOne = (item: unknown) => isRecord(item) && ('claim' in item || 'severity' in item);
  if (Array.isArray(value) && (value.length === 0 || value.some(looksLikeOne))) return value;
  const found: unknown[][] = [];
  const walk = (inner: unknown, depth: number) => {
    if (typeof inner !== 'object' || inner === null || depth > 4) return;
    if (looksLikeOne(inner) && !('findings' in inner) && (depth === 0 || ('severity' in inner && readFinding(inner))))
      return void found.push([inner]);
    for (const [key, field] of Object.entries(inner)) {
      if (isFindingsKey(key) && Array.isArray(field)) found.push(field);
      else if (key !== 'rulings' && key !== 'framing_notes') walk(field, depth + 1);
    }
  };
  walk(value, 0);
  return found.length > 0 ? found.flat() : undefined;
}
