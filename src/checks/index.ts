// Runs the checks that a plan names, in order. A new check is added here.

import type { CheckName } from '../plan/plan.ts';
import type { Logger } from '../platform/log.ts';
import type { Check, CheckedFindings, CheckInput } from './check.ts';
import { verify } from './verify.ts';

// Most reviews prove nothing, so this check and the sandbox are loaded only when they are used.
const prove: Check = async (found, input) => (await import('./prove/prove.ts')).prove(found, input);

const CHECKS: Record<Exclude<CheckName, 'group'>, Check> = { verify, prove };

/** Grouping is left out here, because it is part of `recogniseFindings`. */
export async function runChecks(found: CheckedFindings, input: CheckInput, log: Logger): Promise<CheckedFindings> {
  let checked = found;
  for (const name of input.plan.checks.filter((one) => one !== 'group')) {
    const next = await log.step(name, () => CHECKS[name](checked, input));
    checked = { ...next, warnings: [...checked.warnings, ...next.warnings] };
  }
  return checked;
}
