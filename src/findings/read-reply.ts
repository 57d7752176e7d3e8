// Reads the text of a review reply. It keeps every finding that it can read, and accepts the reply as an answer only if
// nothing in it could be hiding another. It goes by the reply's structure, and never guesses what prose means.

import { bySeverity, type Severity } from '../../schemas/severity.ts';
import { jsonSpans } from '../platform/json-spans.ts';
import { sum } from '../platform/lists.ts';
import { clip } from '../platform/text.ts';
import { withoutReasoning } from '../reviewers/reply-fields.ts';
import { checkConclusion, hasProse, raisesOtherProblems } from './check-conclusion.ts';
import { type RawFinding, readFinding } from './read-finding.ts';
import { priorityIn } from './read-severity.ts';
import { searchJson } from './search-json.ts';

const MAX_FINDINGS = 1000;

export type Reply = {
  findings: RawFinding[];
  /** The objects that have a `findings` list, for the fields that a role adds. */
  objects: Record<string, unknown>[];
  /** How many findings it started that could not be read. */
  unreadCount: number;
  /** The highest severity that it gives, whether or not that finding could be read. */
  highestSeverity?: Severity;
  /** Whether it has words outside the JSON that we asked for. */
  hasProse?: boolean;
  /** Why it is no answer. Its findings still count. */
  error?: string;
};

export function readReply(given: string): Reply {
  const text = withoutReasoning(given);
  const spans = jsonSpans(text);
  if (!spans)
    return { findings: [], objects: [], unreadCount: 0, hasProse: true, error: 'it holds too many fragments of JSON' };
  const broken = spans.filter(
    ({ value, start, end }) => value === undefined && NAMES_FINDINGS.test(text.slice(start, end)),
  );
  const contents = searchJson([...spans.map(({ value }) => value), ...broken.flatMap(({ inside }) => inside)]);
  const read = contents.entries.flatMap((entry) => readFinding(entry) ?? []);
  const findings =
    read.length > MAX_FINDINGS
      ? read.toSorted((a, b) => bySeverity(a.severity, b.severity)).slice(0, MAX_FINDINGS)
      : read;
  const cutOff = sum(
    broken.map((span) => startedFindings(text.slice(span.start, span.end)) - searchJson(span.inside).entries.length),
  );
  const reply = {
    findings,
    objects: contents.objects,
    hasProse: hasProse(text, spans, contents) || contents.unknownLists.length > 0,
    unreadCount:
      contents.entries.length - findings.length + Math.max(0, cutOff) ||
      Number(promisesMore(contents.objects, findings)),
    highestSeverity: Array.from(text.matchAll(RATING), ([, word = '']) => priorityIn(word) ?? [])
      .flat()
      .sort(bySeverity)[0],
  };

  const errors = [
    !text.trim() && 'it is empty',

    broken.length > 0 && 'it is cut off, or its JSON is broken',
    read.length < contents.entries.length && 'a finding has no "claim"',
    read.length > MAX_FINDINGS &&
      `it has ${read.length} findings, of which only the ${MAX_FINDINGS} most severe are kept`,
    read.some(({ severity_unknown }) => severity_unknown) && 'a "severity" is not critical, high, medium or low',
    contents.unknownLists.length > 0 &&
      `it has a list under the unknown key "${clip(contents.unknownLists[0] ?? '', 40)}"`,
  ];
  return {
    ...reply,
    error: errors.find((error) => error !== false) ?? checkConclusion(text, spans, contents, findings.length),
  };
}

const RATING = /["'](?:severity|priority)["']\s{0,8}:\s{0,8}["']?([\w ]{1,20})/gi;

/** It says that it found problems, and names none. */
const promisesMore = (objects: Record<string, unknown>[], findings: RawFinding[]) =>
  findings.length === 0 &&
  objects.some(({ conclusion }) => conclusion === 'problems_found') &&
  !raisesOtherProblems(objects);

// An example that elides its list, as `{"findings": [...]}` does, is not a reply that broke.
const NAMES_FINDINGS =
  /["']?findings["']?\s{0,8}:\s{0,200}(\[\s{0,200}(?![\s.…])|$)|["'](claim|severity|priority)["']\s{0,8}:/i;

const startedFindings = (json: string) =>
  Math.max(...['claim', 'severity'].map((key) => json.split(new RegExp(`["']${key}["']\\s{0,8}:`)).length - 1));
