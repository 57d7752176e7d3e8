// Tells from a CLI's error message what kind of failure it is, and finds that message among what else the CLI printed.

import { stripVTControlCharacters } from 'node:util';
import type { Output } from '../../backends/backend.ts';
import type { Outcome } from '../../schemas/report.ts';

export type Cause = NonNullable<Outcome['cause']>;

/** `passing` marks a failure that the same call may well not meet a minute later. */
type Rule = { cause: Cause; pattern: RegExp; passing?: boolean };

const aboutALimit = ({ source }: RegExp) => new RegExp(String.raw`^(?=.*(limit|quota|\b429\b)).*(${source})`, 'i');

// The first that matches counts. Only a CLI's own error message is matched: its output may echo the diff.
const RULES: Rule[] = [
  {
    cause: 'unsupported_version',
    pattern:
      /unexpected argument|unknown (option|argument|flag|configuration field)|unrecognized (option|argument)|flag provided but not defined/i,
  },
  {
    cause: 'too_long',
    pattern:
      /prompt is too long|context (window|length)|maximum (prompt )?length|prompt budget|exceeds the maximum|input exceeds|request too large/i,
  },
  {
    cause: 'refused',
    pattern: /flagged (for|this|as)|usage polic|content.?(filter|policy)|prohibited.content|stopped early \(refusal/i,
  },
  // Providers use the same words and the same status for a limit of a minute and for one of a day or a plan. So the
  // period decides where the message names one, and otherwise a quota is taken as spent and a rate limit as passing.
  { cause: 'quota', pattern: aboutALimit(/daily|weekly|monthly|per.?day|limit: 0\b|\bin \d+ ?(h|hours?|days?)\b/) },
  {
    cause: 'provider',
    passing: true,
    pattern: aboutALimit(/per.?min|\b(in|after) ([\d.]+ ?(ms|s|seconds?)|1 minute)\b|temporarily/),
  },
  {
    cause: 'quota',
    pattern: /quota|usage limit|hit your .{0,20}limit|credit|\bbalance\b|spending limit|upgrade to p(lus|ro)|\b402\b/i,
  },
  {
    cause: 'provider',
    passing: true,
    pattern:
      /rate.?limit|too many requests|resource.{0,10}exhausted|\b429\b|\b(at|no) capacity|overloaded|high demand/i,
  },
  {
    cause: 'not_logged_in',
    pattern:
      /not (logged|signed) in|(please|failed to) (log|sign) ?in|(log|sign) ?in again|refresh.token|invalid_grant|token (has |is )?(expired|revoked)|login required|authenticat|authori[sz]ation is required|unauthori[sz]ed|api[ _-]key|auth method|missing environment variable|no provider configured|\b401\b/i,
  },
  {
    cause: 'bad_model',
    pattern:
      /unknown model|selected model|model.?not.?found|models?\b.{0,120}(not found|not exist|not supported)|\b404\b/i,
  },
  // The network was up, or there would have been no status and no start of a stream.
  {
    cause: 'provider',
    passing: true,
    pattern: /\b5(0[0234]|2\d)\b|internal server error|service unavailable|stream closed before/i,
  },
  { cause: 'network', pattern: /connect|fetch failed|error sending request|network|ENOTFOUND|EAI_AGAIN|unreachable/i },
  {
    cause: 'bad_reply',
    pattern: /stopped early|truncat|empty response|no response|invalid.stream|structured.output|max turns/i,
  },
  { cause: 'provider', pattern: /\b5\d\d\b|API error/i },
];

export function ruleFor(message: string): Rule | undefined {
  // A port, a request id or a line number can look like a status code.
  const words = message.replace(/\w+:\/\/\S+|(?<=\S):\d+|\bline \d+/g, '');
  return RULES.find(({ pattern }) => pattern.test(words));
}

const STARTS_AN_ERROR = /^\W{0,12}(\w*error|fatal)\b/i;
// Blank lines, stack frames, JSON events, which may echo the diff, and warnings.
const NOISE = /^\s*$|^\s+at |^\{"|^\W{0,12}(node:\d+\) )?(\[\w+\] )?\w*warn(ing)?\b/i;

/** A CLI prints its error after its start-up notices, and before any stack trace or usage text. */
export function errorIn({ stdout, stderr }: Output): string {
  const texts = [stderr, stdout].map((printed) => stripVTControlCharacters(printed.slice(-100_000)).trim());
  const [lines = []] = texts.map(tellingLines).filter(({ length }) => length > 0);
  const start = [
    lines.findIndex((line) => STARTS_AN_ERROR.test(line)),
    lines.findLastIndex((line) => ruleFor(line.slice(0, 600))),
  ].find((index) => index >= 0);
  return (lines.slice(start ?? -1).join('\n') || texts.find(Boolean) || 'no output').slice(0, 600);
}

const tellingLines = (text: string) =>
  text
    .replace(/\nusage:[^]*/i, '')
    .split(/[\r\n]/)
    .filter((line) => !NOISE.test(line));
