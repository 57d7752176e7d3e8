// Turns a CLI's error message into a status, a cause and a reason that names the fix.

import { stripVTControlCharacters } from 'node:util';
import type { Outcome } from '../../schemas/report.ts';
import { timedOut } from '../platform/deadline.ts';
import { clip, oneLine } from '../platform/text.ts';
import type { Reviewer } from './select.ts';

type Cause = NonNullable<Outcome['cause']>;

// The first that matches counts. Only a CLI's own error message is matched: its output may echo the diff.
const CAUSE_PATTERNS: [Cause, RegExp][] = [
  [
    'unsupported_version',
    /unexpected argument|unknown (option|argument|flag|configuration field)|unrecognized (option|argument)|flag provided but not defined/i,
  ],
  [
    'too_long',
    /prompt is too long|context (window|length)|maximum (prompt )?length|prompt budget|exceeds the maximum|input exceeds/i,
  ],
  ['quota', /quota|rate.?limit|usage limit|hit your .{0,20}limit|credit|exhausted|too many requests|\b(402|429)\b/i],
  [
    'not_logged_in',
    /not (logged|signed) in|please (log|sign) ?in|please authenticate|login required|authenticat|authori[sz]ation is required|unauthori[sz]ed|api[ _-]key|auth method|missing environment variable|no provider configured|\b401\b/i,
  ],
  [
    'bad_model',
    /unknown model|selected model|model.?not.?found|models?\b.{0,120}(not found|not exist|not supported)|\b404\b/i,
  ],
  ['network', /connect|fetch failed|error sending request|network|ENOTFOUND|EAI_AGAIN|unreachable/i],
  ['bad_reply', /stopped early|truncat|empty response|no response|invalid.stream|structured.output|max turns/i],
  ['provider', /\b5\d\d\b|high demand|overloaded|API error/i],
];

/** A status, a cause and the fix for what a CLI said went wrong. */
export function classifyFailure(printed: string, { name, backend }: Reviewer, version: string | null): Outcome {
  const message = oneLine(stripVTControlCharacters(printed.slice(0, 4000)));
  // A port or a request id can look like a status code.
  const words = message.replace(/https?:\/\/\S+/g, '');
  const cause = CAUSE_PATTERNS.find(([, pattern]) => pattern.test(words))?.[0] ?? 'crashed';
  const tested = backend.testedVersion ? `we tested ${backend.testedVersion}` : 'we have tested none';
  const fixes: Partial<Record<Cause, string>> = {
    unsupported_version: `it is ${version ?? 'of an unknown version'} and ${tested}; ${backend.install}`,
    too_long: 'lower --brief-kb',
    quota: 'wait, or check your plan',
    not_logged_in: backend.login,
    bad_model: `choose another with --model ${name}=MODEL`,
    network: 'check the network and proxy settings',
    provider: 'try again later',
    bad_reply: 'try again, or lower --brief-kb',
  };
  return {
    status: cause === 'not_logged_in' || cause === 'unsupported_version' ? 'unavailable' : 'error',
    cause,
    reason: `${clip(message, 240).replace(/\.$/, '')}; ${fixes[cause] ?? `check that \`${backend.command}\` works by itself`}`,
  };
}

/** Whether the reviewer's other seats would only fail in the same way, each as slowly. */
export const isLasting = ({ status, cause }: Outcome) =>
  status === 'unavailable' || cause === 'quota' || cause === 'network' || cause === 'bad_model';

export const QUORUM_MET = Symbol('quorum');

export function abortedOutcome(signal: AbortSignal, started: boolean): Outcome {
  if (signal.reason === QUORUM_MET)
    return { status: 'skipped', cause: 'quorum', reason: 'the quorum was met without it' };
  if (!timedOut(signal)) return { status: 'error', cause: 'interrupted', reason: 'the run was interrupted' };
  const reason = started
    ? 'no answer within the time limit; raise --timeout-minutes'
    : 'it never got its turn; raise --concurrency or --timeout-minutes';
  return { status: 'timeout', cause: 'timeout', reason };
}

export const OK: Outcome = { status: 'ok', cause: null, reason: '' };

export const failed = (cause: Cause, reason: string): Outcome => ({ status: 'error', cause, reason });
