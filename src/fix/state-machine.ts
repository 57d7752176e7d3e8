// The fix loop's decisions, as a pure state machine. docs/rounds.md draws it.

import type { Concern, Ladder } from '../../schemas/fix-run.ts';
import { unique } from '../platform/lists.ts';

export const TESTS = 'tests';

const WORKER_TRIES = 2;

export type Caps = { max_rounds: number; max_minutes: number; max_tokens: number };

/** How a step ended. */
export type StepResult = {
  seconds?: number;
  tokens?: number;
  concerns?: Concern[];
  /** After an edit. */
  tree?: string;

  /** After a run of the tests. */
  passed?: boolean;
  /** After a review. */
  blockers?: string[];
};

/** `retry` is a rejection with a note. `edited` is a person's own commits, which are tested and reviewed like any. */
export type Decision = 'approve' | 'reject' | 'retry' | 'edited';

// The steps that rest on an earlier test or review of the branch.
const JUDGES_THE_BRANCH: Ladder['step'][] = ['work', 'rescue', 'review', 'publish'];

const NOTHING_SPENT = { rounds: 0, seconds: 0, tokens: 0 };

export const startLadder = (kind: Ladder['kind'], tree: string): Ladder => ({
  kind,
  step: 'check_out',
  gate: null,
  blockers: [],
  fixes: {},
  trees: [tree],
  spent: NOTHING_SPENT,
  testsCount: false,
  testsFail: false,
  reviewed: false,
  unapproved: [],
});

export const hasEnded = ({ step }: Ladder) => step === 'done' || step === 'rejected';

/** The blockers that the coming `work` or `rescue` step is for. */
export const assigned = ({ step, blockers, fixes }: Ladder) =>
  blockers.filter((id) => (step === 'rescue' ? fixes[id] === WORKER_TRIES : (fixes[id] ?? 0) < WORKER_TRIES));

export function advance(before: Ladder, result: StepResult, caps: Caps): Ladder {
  const { seconds = 0, tokens = 0, passed = true, blockers = [], concerns = [] } = result;
  const ladder = {
    ...before,
    unapproved: unique([...before.unapproved, ...concerns]),
    spent: { ...before.spent, seconds: before.spent.seconds + seconds, tokens: before.spent.tokens + tokens },
  };
  const building = ladder.kind === 'build';
  switch (ladder.step) {
    case 'check_out':
      return to(ladder, 'set_up');
    case 'set_up':
      return to(ladder, 'baseline');
    case 'baseline':
      // Tests that failed before any fix cannot tell a good fix from a bad one.
      return to({ ...ladder, testsCount: passed || building }, building ? 'plan' : 'review');
    case 'plan':
      return to(ladder, 'review_plan');
    case 'review_plan':
      return ask(ladder, blockers.length > 0 ? 'plan_blocked' : 'plan');
    case 'write_tests':
      return result.tree === ladder.trees.at(-1)
        ? ask(ladder, 'tests_pass')
        : to(withEdit(ladder, result), 'see_tests_fail');
    case 'see_tests_fail':
      return passed ? ask(ladder, 'tests_pass') : climb({ ...ladder, testsFail: true }, [], caps);
    case 'work':
    case 'rescue':
      return afterFix(ladder, result);
    case 'test': {
      const tested = { ...ladder, testsFail: !passed && ladder.testsCount };
      return tested.testsFail && !ladder.reviewed ? climb(tested, [], caps) : to(tested, 'review');
    }
    case 'review':
      return climb({ ...ladder, reviewed: true }, blockers, caps);
    case 'publish':
      return to(ladder, 'done');
    default:
      return before;
  }
}

export function decide(before: Ladder, decision: Decision, caps: Caps): Ladder {
  if (decision === 'reject') return hasEnded(before) ? before : to(before, 'rejected');
  if (before.step !== 'gate')
    return decision === 'edited' && JUDGES_THE_BRANCH.includes(before.step) ? to(before, 'test') : before;
  const ladder = { ...before, spent: NOTHING_SPENT };
  const { gate, kind } = ladder;
  if (gate === 'plan' || gate === 'plan_blocked') return to(ladder, decision === 'retry' ? 'plan' : 'write_tests');
  if (gate === 'tests_pass') {
    return decision === 'approve'
      ? climb({ ...ladder, testsFail: true }, [], caps)
      : to(ladder, decision === 'retry' ? 'write_tests' : 'see_tests_fail');
  }
  if (decision === 'edited') return to(ladder, 'test');
  if (decision === 'retry') return to({ ...ladder, fixes: {} }, 'work');
  const approved = { ...ladder, unapproved: [] };
  return kind === 'fix'
    ? to(approved, 'done')
    : gate === 'publish'
      ? to(approved, 'publish')
      : ask(approved, 'publish');
}

const to = (ladder: Ladder, step: Ladder['step']): Ladder => ({ ...ladder, step, gate: null });

const ask = (ladder: Ladder, gate: Ladder['gate']): Ladder => ({ ...ladder, step: 'gate', gate });

function withEdit(ladder: Ladder, { tree = '' }: StepResult): Ladder {
  const rescued = ladder.step === 'rescue' && !ladder.unapproved.includes('rescued');
  return {
    ...ladder,
    trees: [...ladder.trees, tree],
    unapproved: rescued ? [...ladder.unapproved, 'rescued'] : ladder.unapproved,
  };
}

function afterFix(ladder: Ladder, result: StepResult): Ladder {
  const { trees, fixes, spent } = ladder;
  const counted = Object.fromEntries(assigned(ladder).map((id) => [id, (fixes[id] ?? 0) + 1]));
  const tried = { ...ladder, fixes: { ...fixes, ...counted }, spent: { ...spent, rounds: spent.rounds + 1 } };
  if (result.tree === trees.at(-1)) return ask(tried, 'stalled');
  const edited = withEdit(tried, result);
  return trees.includes(result.tree ?? '') ? ask(edited, 'swung_back') : to(edited, 'test');
}

/** The next rung, given what still blocks. */
function climb(before: Ladder, findings: string[], caps: Caps): Ladder {
  const ladder = { ...before, blockers: [...findings, ...(before.testsFail ? [TESTS] : [])] };
  const { blockers, unapproved, spent, kind } = ladder;
  if (blockers.length === 0) {
    if (unapproved[0]) return ask(ladder, unapproved[0]);
    return kind === 'build' ? ask(ladder, 'publish') : to(ladder, 'done');
  }
  const next = [to(ladder, 'rescue'), to(ladder, 'work')].find((candidate) => assigned(candidate).length > 0);
  if (!next) return ask(ladder, 'stubborn');
  if (spent.rounds >= caps.max_rounds) return ask(ladder, 'rounds');
  if (spent.seconds >= caps.max_minutes * 60) return ask(ladder, 'time');
  return spent.tokens >= caps.max_tokens ? ask(ladder, 'tokens') : next;
}
