import type { Ladder, Loop } from '../../schemas/fix-run.ts';
import { blocking } from '../findings/merge.ts';
import { oneLine, plural, printable } from '../platform/text.ts';
import { placeOf } from '../report/formats/wording.ts';
import { hasEnded } from './state-machine.ts';

const AS_IT_IS = 'Accept the branch as it is?';

const QUESTIONS: Record<NonNullable<Ladder['gate']>, string> = {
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
  reverted: `The branch now changes nothing at all. ${AS_IT_IS}`,
  publish: 'Push the branch and open a draft pull request?',
};

export type Summary = ReturnType<typeof summaryOf>;

/** What `fix`, `build`, `resume` and `status` print. */
export function summaryOf(loop: Loop) {
  const { id, ladder, paused, findings } = loop;
  const blockers = blocking(findings, loop.rules.blocking);
  const unreviewed = loop.reviewedHead !== loop.head && !/^(plan|tests_pass)/.test(ladder.gate ?? '');
  const resume = `adversarial-review resume ${id}`;
  return {
    version: 1,
    id,
    kind: ladder.kind,
    status: hasEnded(ladder) ? ladder.step : ladder.gate ? 'waiting' : paused ? 'paused' : 'unfinished',
    step: ladder.step,
    gate: ladder.gate,
    question: ladder.gate
      ? (unreviewed ? 'No reviewer has seen the last commit. ' : '') + QUESTIONS[ladder.gate]
      : paused,
    next: hasEnded(ladder)
      ? []
      : ladder.gate
        ? [`${resume} --approve`, `${resume} --reject --note "what to do instead"`, `${resume} --reject`]
        : [resume],
    started: loop.started,
    repository: loop.root,
    branch: loop.branch,
    worktree: loop.worktree,
    head: loop.head,
    rounds: loop.rounds,
    tests: loop.lastTest?.head === loop.head ? (loop.lastTest.passed ? 'pass' : 'fail') : null,
    reviewed: loop.reviewedHead === loop.head,
    rescued: ladder.unapproved.includes('rescued'),
    blockers,
    other_findings: findings.filter((finding) => !blockers.includes(finding)),
    weakened_tests: loop.weakenings,
    notes: loop.notes,
    plan: loop.plan || null,
    pull_request: loop.pullRequest,
  };
}

export function summaryText(summary: Summary): string {
  const { id, status, gate, branch, worktree, rounds, tests, plan, question } = summary;
  const list = (heading: string, entries: string[]) =>
    entries.length > 0 ? ['', heading, ...entries.map((entry) => `  - ${oneLine(entry)}`)] : [];
  const findings = (all: Summary['blockers']) =>
    all.map((finding) => `${finding.severity}: ${finding.claim} (${placeOf(finding) || 'the change as a whole'})`);
  const lines = [
    `Run ${id} is ${status} after ${plural(rounds, 'round')}${tests ? `; the tests ${tests}` : ''}.`,
    `  branch    ${branch}`,
    `  worktree  ${worktree}`,
    ...(summary.pull_request ? [`  draft     ${summary.pull_request}`] : []),
    ...(plan && gate?.startsWith('plan') ? ['', 'Plan', ...plan.split('\n').map((line) => `  | ${line}`)] : []),
    ...list('Blockers', findings(summary.blockers)),
    ...list('Lesser findings', findings(summary.other_findings)),
    ...list('Tests deleted or weakened', summary.weakened_tests),
    ...list('Notes', [
      ...(summary.rescued ? ['the branch holds a rescue that you have not approved'] : []),

      ...summary.notes,
    ]),
    ...(question ? ['', oneLine(question)] : []),
  ];
  return `${printable(lines.join('\n'))}\n`;
}
