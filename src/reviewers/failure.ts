// Turns a CLI's error message into a status, a cause and a reason that names the fix.

import { stripVTControlCharacters } from 'node:util';
import type { Outcome } from '../../schemas/report.ts';
import { timedOut } from '../platform/deadline.ts';
import { clip, listSome, oneLine } from '../platform/text.ts';
import { type Cause, ruleFor } from './causes.ts';
import type { Reviewer } from './select.ts';

/** A status, a cause and the fix for what a CLI said went wrong, and whether the same call may work later. */
export function classifyFailure(printed: string, reviewer: Reviewer, version: string | null) {
  const { name, backend, advice } = reviewer;
  const message = oneLine(stripVTControlCharacters(printed.slice(0, 4000)));
  const known = backend.loginFailures?.find(({ pattern }) => pattern.test(message));
  const variableFix = fixForVariable(message, reviewer);
  const rule = ruleFor(message);
  const cause = known || (variableFix && !rule) ? 'not_logged_in' : (rule?.cause ?? 'crashed');
  const tested = backend.testedVersion ? `we tested ${backend.testedVersion}` : 'we have tested none';
  const fixes: Partial<Record<Cause, (string | undefined)[]>> = {
    unsupported_version: [`it is ${version ?? 'of an unknown version'} and ${tested}`, backend.install],
    too_long: ['lower --brief-kb'],
    refused: [`ask another reviewer, or choose another model with --model ${name}=MODEL`],
    quota: ['wait, or check your plan'],
    not_logged_in: known
      ? [known.fix, advice?.leaveOut]
      : [variableFix ?? backend.login, variableFix ? undefined : suspects(reviewer), advice?.caller, advice?.leaveOut],
    bad_model: [`choose another with --model ${name}=MODEL`],
    network: ['check the network and proxy settings', advice?.caller],
    provider: [rule?.passing ? 'try again later, or lower --concurrency' : 'try again later'],
    bad_reply: ['try again, or lower --brief-kb'],
  };
  const fix = fixes[cause] ?? [`check that \`${backend.command}\` works by itself`, suspects(reviewer)];
  const failure: Outcome = {
    status: cause === 'not_logged_in' || cause === 'unsupported_version' ? 'unavailable' : 'error',
    cause,
    reason: [clip(message, 240).replace(/\.$/, ''), ...fix].filter(Boolean).join('; '),
  };
  return { failure, passing: !known && rule?.passing };
}

/** The fix for a message that names a variable which the CLI did not get. */
function fixForVariable(message: string, { name, withheld }: Reviewer): string | undefined {
  const named = withheld.filter((variable) => message.split(/\W+/).includes(variable));
  if (named.length > 0)
    return `${named.join(', ')} was withheld from it; put \`keep_env: {${name}: [${named.join(', ')}]}\` in your own config`;
  const missing = /missing environment variable\W+(\w+)/i.exec(message)?.[1];
  return missing && `set ${missing}`;
}

/** We know what a vendor's CLI logs in with, but can only guess for a user's own command. */
const suspects = ({ name, backend, withheld }: Reviewer) =>
  backend.isUserCommand && withheld.length > 0
    ? `if it needs one of the variables withheld from it (${listSome(withheld)}), list that under keep_env.${name} in your own config`
    : undefined;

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
