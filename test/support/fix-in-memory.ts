// Takes the steps of `fix` on a branch in memory. The decisions are the product's, and git, the models and the test command
// are played here.
import { defaultsOf } from '../../schemas/config.ts';
import type { FixRun, FixState } from '../../schemas/fix-run.ts';
import { FIX_SETTINGS } from '../../schemas/options.ts';
import { decisionFor, type GateDecision, takeStep } from '../../src/fix/drive.ts';
import { blockersAmong, findingsOfRun, startingPoint, withStartingFindings } from '../../src/fix/run-findings.ts';
import { applyDecision, hasEnded, initialState } from '../../src/fix/state-machine.ts';
import type { StepOutcome } from '../../src/fix/step.ts';
import { hasSavedReview, outcomeOfBranchReview } from '../../src/fix/steps/review.ts';
import { fixWith } from '../../src/fix/steps/work.ts';
import { summariseRun } from '../../src/fix/summary.ts';
import { branchSubject } from '../../src/history/subject.ts';
import { workerBrief } from '../../src/plan/briefs/worker.ts';
import { withContext } from '../../src/platform/context.ts';
import type { Seat } from '../../src/reviewers/runner.ts';
import { rulingOnCode } from './fix.ts';
import { type Answer, type ConfigWithPaths, type FileTexts, replyText } from './in-memory.ts';
import { AFTER, BEFORE } from './planted-bug.ts';
import { digestOf, TrackedBranch } from './tracked-branch.ts';

/** A run that has taken no step yet. */
export const newRun = (fields: Partial<FixRun>): FixRun => ({
  version: 2,
  id: 'abcd',
  started: '',
  root: '',
  origin: null,
  branch: 'fix',
  worktree: '',
  base: '',
  head: '',
  flags: {},
  options: { title: '', body: '', self: 'none' },
  rules: defaultsOf(FIX_SETTINGS),
  task: '',
  plan: '',
  ladder: initialState('fix', fields.head ?? ''),
  paused: null,
  reviewedHead: null,
  lastTest: null,
  history: [],
  guidance: [],
  authors: [],
  weakenings: [],
  notes: [],
  rounds: 0,
  pullRequest: null,
  ...fields,
});

export type Work = (attempt: number, brief: string) => Record<string, string | null>;

type Options = { only?: string[]; rules?: Partial<FixRun['rules']> };

const USERS_BRANCH = branchSubject('feature');
const TOKENS_PER_EDIT = 120;

export class FixInMemory {
  readonly branch = new TrackedBranch({ 'users.py': BEFORE }).commit({ 'users.py': AFTER });
  /** Who was called, in order: `reviewers`, `worker` or `rescuer`. */
  readonly calls: string[] = [];
  /** What each worker or rescuer was sent. */
  readonly briefs: string[] = [];
  config: ConfigWithPaths = {};
  reviewer = (seat: Seat): Answer => rulingOnCode(seat, this.branch.tree['users.py'] ?? '').text ?? '';
  /** Returns what the tests print if they fail. */
  failure: (tree: FileTexts) => string | undefined = () => undefined;
  readonly #work: Work;
  #run = newRun({});
  #runCount = 0;

  constructor(work: Work) {
    this.#work = work;
  }

  /** A review of the user's branch, before the run. Returns the ids of its findings. */
  async reviewed(findings: object[], track = false): Promise<string[]> {
    this.branch.subject = USERS_BRANCH;
    return (await this.branch.review(() => replyText(findings), { track })).findings.map(({ id }) => id);
  }

  start({ only: given, rules: own }: Options = {}) {
    const { branch } = this;
    const [head, rules] = [digestOf(branch.tree), { ...defaultsOf(FIX_SETTINGS), ...own }];
    const { starting, isReviewed, only } = startingPoint(branch.ledger, USERS_BRANCH, head, rules.blocking, given);
    this.#run = newRun({
      branch: `fix-${++this.#runCount}`,
      head,
      rules,
      only,
      reviewedHead: isReviewed ? head : null,
    });
    branch.ledger = withStartingFindings(branch.ledger, this.#run, starting).ledger;
    branch.subject = branchSubject(this.#run.branch);
    return this.#takeSteps();
  }

  resume(answer: GateDecision = {}) {
    const { ladder, rules, guidance } = this.#run;
    const decision = decisionFor(answer, ladder, false);
    if (decision) this.#run.ladder = applyDecision(ladder, decision, rules);
    if (answer.note) guidance.push(answer.note);
    return this.#takeSteps();
  }

  #takeSteps() {
    return withContext({}, async (context) => {
      this.#run.paused = null;
      while (this.#run.ladder.step !== 'gate' && !hasEnded(this.#run.ladder) && this.#run.paused === null)
        this.#run = await takeStep(() => this.#take(this.#run.ladder.step), this.#run, { ...context, say() {} });
      return summariseRun(this.#run, this.#findings());
    });
  }

  #findings = () => findingsOfRun(this.branch.ledger, this.#run);

  async #take(step: FixState['step']): Promise<StepOutcome> {
    if (step === 'review') return this.#review();
    if (step === 'work' || step === 'rescue') return this.#edit(step === 'work' ? 'worker' : 'rescuer');
    if (step !== 'baseline' && step !== 'test') return {};
    const output = this.failure(this.branch.tree);
    const passed = output === undefined;
    return { passed, changes: { lastTest: { head: this.#run.head, passed, output: output ?? '' } } };
  }

  async #review(): Promise<StepOutcome> {
    const saved = hasSavedReview(this.#run) ? blockersAmong(this.#findings().open, this.#run) : [];
    if (saved.length > 0) return { blockers: saved.map(({ id }) => id) };
    this.calls.push('reviewers');
    const report = await this.branch.review(this.reviewer, { ...this.config, full: true });
    return outcomeOfBranchReview(report, [], this.#run);
  }

  #edit(as: 'worker' | 'rescuer'): Promise<StepOutcome> {
    this.calls.push(as);
    return fixWith(
      async ({ task }) => {
        const { brief } = workerBrief(task, [], this.#run.guidance, 100_000);
        const attempt = this.briefs.push(brief);
        const head = digestOf(this.branch.commit(this.#work(attempt, brief)).tree);
        return { summary: `REASONING ${attempt}`, tokens: TOKENS_PER_EDIT, tree: head, changes: { head } };
      },
      as,
      this.#run,
      this.#findings(),
    );
  }
}
