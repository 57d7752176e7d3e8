// What `fix`, `build`, `resume` and `status` print about a run, as JSON and as text.

import type { FixRun, FixState } from '../../schemas/fix-run.ts';
import { atLeast } from '../../schemas/severity.ts';
import { quoteForShell } from '../platform/args.ts';
import { oneLine, plural, printable } from '../platform/text.ts';
import { placeOf } from '../report/formats/wording.ts';
import { blockersAmong, type RunFindings } from './run-findings.ts';
import { hasEnded } from './state-machine.ts';

const AS_IT_IS = 'Accept the branch as it is?';

const QUESTIONS: Record<NonNullable<FixState['gate']>, string> = {
  plan: 'The plan has been reviewed. Go ahead with it?',
  plan_blocked: 'The reviewers found a blocker in the plan. Go ahead with it anyway?',
  tests_pass: 'No new test was seen to fail, so the tests will prove nothing. Go on anyway?',
  stubborn: `A blocker has survived two fixes and a rescue. ${AS_IT_IS}`,
  stalled: `The last attempt changed nothing. ${AS_IT_IS}`,
  swung_back: `The last attempt swung back to an earlier state. ${AS_IT_IS}`,
  rounds: `The cap on rounds is reached. ${AS_IT_IS}`,
  time: `The cap on time is reached. ${AS_IT_IS}`,
  tokens: `The cap on tokens is reached. ${AS_IT_IS}`,
  rescued: 'No blocker is left, but it took a rescue, which always needs your approval. Accept the branch?',
  weakened_tests: 'No blocker is left, but tests were deleted or weakened on the way. Accept the branch?',
  uncited: `A serious finding was set aside only because it cites no principle. ${AS_IT_IS}`,
  not_found: `A serious finding names code that could not be found, so no worker was given it. ${AS_IT_IS}`,
  new_findings: `What you chose is fixed, but the review has a serious finding that is new. ${AS_IT_IS}`,
  reverted: `The branch now changes nothing at all. ${AS_IT_IS}`,
  publish: 'Push the branch and open a draft pull request?',
};

export type RunSummary = ReturnType<typeof summariseRun>;

/** `merged` says that the user has taken the run's edits already. */
export function summariseRun(run: FixRun, { open: findings, fixed }: RunFindings, merged = false) {
  const { id, ladder: state, paused } = run;
  const blockers = blockersAmong(findings, run).filter((one) => !state.reviewed || state.blockers.includes(one.id));
  const others = findings.filter((finding) => !blockers.includes(finding));
  const notFound = others.filter(
    ({ severity, location }) => location === 'not_found' && atLeast(severity, run.rules.blocking),
  );
  const unreviewed = run.reviewedHead !== run.head && !/^(plan|tests_pass)/.test(state.gate ?? '');
  const resume = `adversarial-review resume ${id}`;
  return {
    version: 1,
    id,
    kind: state.kind,
    status: hasEnded(state) ? state.step : state.gate ? 'waiting' : paused ? 'paused' : 'unfinished',
    step: state.step,
    gate: state.gate,
    question: state.gate
      ? (unreviewed ? 'No reviewer has seen the last commit. ' : '') + QUESTIONS[state.gate]
      : paused,
    next: hasEnded(state)
      ? []
      : state.gate
        ? [`${resume} --approve`, `${resume} --reject --note "what to do instead"`, `${resume} --reject`]
        : [resume],
    started: run.started,
    repository: run.root,
    branch: run.branch,
    worktree: run.worktree,
    head: run.head,
    rounds: run.rounds,
    tests: run.lastTest?.head === run.head ? (run.lastTest.passed ? 'pass' : 'fail') : null,
    reviewed: run.reviewedHead === run.head,
    rescued: state.unapproved.includes('rescued'),
    blockers,
    not_found: notFound,
    other_findings: others.filter((finding) => !notFound.includes(finding)),
    fixed,
    diffstat: run.diffstat || null,
    merge: merged ? null : mergeCommand(run),
    merged,
    /** Whether the branch and the worktree are gone, because the run changed nothing. */
    removed: run.removed ?? false,
    weakened_tests: run.weakenings,
    notes: run.notes,
    plan: run.plan || null,
    pull_request: run.pullRequest,
  };
}

/** Git would refuse to merge a commit of work that is still uncommitted in the checkout, so that gets the edits as a patch. */
function mergeCommand({ ladder, root, branch, fromUncommitted, diffstat }: FixRun): string | null {
  if (ladder.step !== 'done' || !diffstat) return null;
  const git = `git -C ${quoteForShell(root)}`;
  return fromUncommitted
    ? `${git} diff-tree -p --binary ${ladder.trees[0]?.slice(0, 12)} ${branch} | ${git} apply`
    : `git merge ${branch}`;
}

export function runSummaryText(summary: RunSummary): string {
  const { id, status, gate, branch, worktree, rounds, tests, plan, question } = summary;
  const list = (heading: string, entries: string[]) =>
    entries.length > 0 ? ['', heading, ...entries.map((entry) => `  - ${oneLine(entry)}`)] : [];
  const findings = (all: RunSummary['blockers']) =>
    all.map(
      (finding) =>
        `${finding.severity}: ${finding.claim} (${placeOf(finding) || 'the change as a whole'}, ${finding.id})`,
    );
  const lines = [
    `Run ${id} is ${status} after ${plural(rounds, 'round')}${tests ? `; the tests ${tests}` : ''}.`,
    ...(summary.removed
      ? ['It changed nothing, so it leaves no branch.']
      : [`  branch    ${branch}`, `  worktree  ${worktree}`]),
    ...(summary.pull_request ? [`  draft     ${summary.pull_request}`] : []),
    ...(plan && gate?.startsWith('plan') ? ['', 'Plan', ...plan.split('\n').map((line) => `  | ${line}`)] : []),
    ...list('Fixed', findings(summary.fixed)),
    ...list('Blockers', findings(summary.blockers)),
    ...list('Serious findings whose code was not found', findings(summary.not_found)),
    ...list('Other findings', findings(summary.other_findings)),
    ...list('Tests deleted or weakened', summary.weakened_tests),
    ...list('Notes', [
      ...(summary.rescued ? ['the branch holds a rescue that you have not approved'] : []),
      ...summary.notes,
    ]),
    ...(summary.diffstat ? ['', 'Edits', summary.diffstat.replace(/^/gm, ' ')] : []),
    ...(summary.merge ? ['', 'To take them, run', `  ${summary.merge}`] : []),
    ...(summary.merged ? ['', 'You have taken these edits already.'] : []),
    ...(status === 'rejected' && !summary.removed
      ? ['', 'To discard its edits, run', `  git worktree remove ${quoteForShell(worktree)} && git branch -D ${branch}`]
      : []),
    ...(question ? ['', oneLine(question)] : []),
  ];
  return `${printable(lines.join('\n'))}\n`;
}
