// The `Check` type. A check is a step that looks at the merged findings again, usually by asking a model about them.

import type { Warning } from '../../schemas/warning.ts';
import type { FindingSet } from '../findings/collect.ts';
import type { Locator } from '../findings/locate.ts';
import type { ReviewResult } from '../findings/read-seat-reply.ts';
import type { Plan } from '../plan/plan.ts';
import type { SeatResult, SeatRunner } from '../reviewers/runner.ts';
import type { Workspace } from '../workspace/prepare.ts';

export type Check = (found: FindingSet, input: CheckInput) => Promise<CheckedFindings>;

export type CheckInput = {
  plan: Plan;
  workspace: Workspace;
  locator: Locator;
  results: ReviewResult[];
  runner: SeatRunner;
};

export type CheckedFindings = FindingSet & {
  /** The results of the check's own seats, whose warnings the report lists. */
  checkResults: SeatResult[];
  warnings: Warning[];
};
