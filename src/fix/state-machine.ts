// The decisions of `fix` and `build`, as a pure state machine: which step comes next, and when a person is asked.
// A blocker gets two fixes from the worker, then one from the rescuer, and then goes to a person.
import type { Concern, FixState } from '../../schemas/fix-run.ts';
import { unique } from '../platform/lists.ts';

/** The id under which a failing test command is listed among the blockers. */
export const FAILING_TESTS = 'tests';

const WORKER_TRIES = 2;

export type Limits = { max_rounds: number; max_minutes: number; max_tokens: number };

/** How a step ended. */
export type StepResult = {
  seconds?: number;
  tokens?: number;
  concerns?: Concern[];
  /** After an edit: the tree of the branch. */
  tree?: string;
  /** After a run of the tests. */
  passed?: boolean;
  /** After a review: the ids of the findings that block. */
  blockers?: string[];
};

/** `retry` is a rejection with a note. `edited` means that a person made commits, which are tested and reviewed. */
export type Decision = 'approve' | 'reject' | 'retry' | 'edited';

// These steps rely on an earlier test or review of the branch, which a person's commits make out of date.
const RELIES_ON_TESTED_BRANCH: FixState['step'][] = ['work', 'rescue', 'review', 'publish'];

const NOTHING_SPENT = { rounds: 0, seconds: 0, tokens: 0 };

export const initialState = (kind: FixState['kind'], tree: string): FixState => ({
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

export const hasEnded = ({ step }: FixState) => step === 'done' || step === 'rejected';

/** The blockers that the coming `work` or `rescue` step is to fix. */
export const assignedBlockers = ({ step, blockers, fixes }: FixState) =>
  blockers.filter((id) => (step === 'rescue' ? fixes[id] === WORKER_TRIES : (fixes[id] ?? 0) < WORKER_TRIES));

/** The state after the current step has ended with `result`. */
export function advance(before: FixState, result: StepResult, limits: Limits): FixState {
  const { seconds = 0, tokens = 0, passed = true, blockers = [], concerns = [] } = result;
  const state = {
    ...before,
    unapproved: unique([...before.unapproved, ...concerns]),
    spent: { ...before.spent, seconds: before.spent.seconds + seconds, tokens: before.spent.tokens + tokens },
  };
  const building = state.kind === 'build';
  switch (state.step) {
    case 'check_out':
      return goTo(state, 'set_up');
    case 'set_up':
      return goTo(state, 'baseline');
    case 'baseline':
      // Tests that failed before any fix cannot tell a good fix from a bad one.
      return goTo({ ...state, testsCount: passed || building }, building ? 'plan' : 'review');
    case 'plan':
      return goTo(state, 'review_plan');
    case 'review_plan':
      return askPerson(state, blockers.length > 0 ? 'plan_blocked' : 'plan');
    case 'write_tests':
      return result.tree === state.trees.at(-1)
        ? askPerson(state, 'tests_pass')
        : goTo(recordEdit(state, result), 'see_tests_fail');
    case 'see_tests_fail':
      return passed ? askPerson(state, 'tests_pass') : escalate({ ...state, testsFail: true }, [], limits);
    case 'work':
    case 'rescue':
      return afterFix(state, result);
    case 'test': {
      const tested = { ...state, testsFail: !passed && state.testsCount };
      return tested.testsFail && !state.reviewed ? escalate(tested, [], limits) : goTo(tested, 'review');
    }
    case 'review':
      return escalate({ ...state, reviewed: true }, blockers, limits);
    case 'publish':
      return goTo(state, 'done');
    default:
      return before;
  }
}

/** The state after a person's decision. */
export function applyDecision(before: FixState, decision: Decision, limits: Limits): FixState {
  if (decision === 'reject') return hasEnded(before) ? before : goTo(before, 'rejected');
  if (before.step !== 'gate') {
    return decision === 'edited' && RELIES_ON_TESTED_BRANCH.includes(before.step) ? goTo(before, 'test') : before;
  }
  const state = { ...before, spent: NOTHING_SPENT };
  const { gate, kind } = state;
  if (gate === 'plan' || gate === 'plan_blocked') return goTo(state, decision === 'retry' ? 'plan' : 'write_tests');
  if (gate === 'tests_pass') {
    if (decision === 'approve') return escalate({ ...state, testsFail: true }, [], limits);
    return goTo(state, decision === 'retry' ? 'write_tests' : 'see_tests_fail');
  }
  if (decision === 'edited') return goTo(state, 'test');
  if (decision === 'retry') return goTo({ ...state, fixes: {} }, 'work');
  const approved = { ...state, unapproved: [] };
  if (kind === 'fix') return goTo(approved, 'done');
  return gate === 'publish' ? goTo(approved, 'publish') : askPerson(approved, 'publish');
}

const goTo = (state: FixState, step: FixState['step']): FixState => ({ ...state, step, gate: null });

const askPerson = (state: FixState, gate: FixState['gate']): FixState => ({ ...state, step: 'gate', gate });

const recordEdit = (state: FixState, { tree = '' }: StepResult): FixState => ({
  ...state,
  trees: [...state.trees, tree],
  unapproved: state.step === 'rescue' ? unique([...state.unapproved, 'rescued' as const]) : state.unapproved,
});

function afterFix(state: FixState, result: StepResult): FixState {
  const { trees, fixes, spent } = state;
  const counted = Object.fromEntries(assignedBlockers(state).map((id) => [id, (fixes[id] ?? 0) + 1]));
  const tried = { ...state, fixes: { ...fixes, ...counted }, spent: { ...spent, rounds: spent.rounds + 1 } };
  if (result.tree === trees.at(-1)) return askPerson(tried, 'stalled');
  const edited = recordEdit(tried, result);
  return trees.includes(result.tree ?? '') ? askPerson(edited, 'swung_back') : goTo(edited, 'test');
}

/** Decides who deals with what still blocks: nobody, the worker, the rescuer or a person. */
function escalate(before: FixState, findingIds: string[], limits: Limits): FixState {
  const state = { ...before, blockers: [...findingIds, ...(before.testsFail ? [FAILING_TESTS] : [])] };
  const { blockers, unapproved, spent, kind } = state;
  if (blockers.length === 0) {
    if (unapproved[0]) return askPerson(state, unapproved[0]);
    return kind === 'build' ? askPerson(state, 'publish') : goTo(state, 'done');
  }
  const next = [goTo(state, 'rescue'), goTo(state, 'work')].find((step) => assignedBlockers(step).length > 0);
  if (!next) return askPerson(state, 'stubborn');
  if (spent.rounds >= limits.max_rounds) return askPerson(state, 'rounds');
  if (spent.seconds >= limits.max_minutes * 60) return askPerson(state, 'time');
  return spent.tokens >= limits.max_tokens ? askPerson(state, 'tokens') : next;
}
