// The `Check` type. A check is a step that looks at the merged findings again, usually by asking a model about them.

import type { Warning } from '../../schemas/warning.ts';
import type { Change } from '../change/change.ts';
import type { FindingSet } from '../findings/collect.ts';
import type { ReviewedCode } from '../findings/locate.ts';
import type { ReviewResult } from '../findings/read-seat-reply.ts';
import type { Plan } from '../plan/plan.ts';
import type { ReviewListener } from '../reviewers/events.ts';
import type { SeatRunner } from '../reviewers/runner.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import type { Workspace } from '../workspace/workspace.ts';

export type Check = (found: FindingSet, input: CheckInput) => Promise<CheckedFindings>;

export type CheckInput = {
  plan: Plan;
  workspace: Workspace;
  reviewed: ReviewedCode;
  results: ReviewResult[];
  runner: SeatRunner;
  /** Set if the plan has the check `prove`. */
  proving?: Proving;
};

export type Proving = {
  sandbox: Sandbox;
  change: Change;
  signal: AbortSignal | undefined;
  onEvent: ReviewListener | undefined;
};

export type CheckedFindings = FindingSet & { warnings: Warning[] };
