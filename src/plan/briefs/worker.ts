// The briefs of `fix` and `build`: what a worker is told in each step, and what is added to the reviewers' briefs.

import * as z from 'zod';
import type { FixRun } from '../../../schemas/fix-run.ts';
import type { Finding } from '../../../schemas/report.ts';
import type { ChangedFile } from '../../change/change.ts';
import { quoteForShell } from '../../platform/args.ts';
import { fileBytes, prefixWithin, sizeInBrief, wholeDiff } from '../diff-text.ts';
import { ABOUT_THE_TREE, type Brief, type BriefSection, composeBrief } from './compose.ts';
import { findingLines } from './finding-line.ts';
import type { BriefExtras } from './review.ts';

/** One thing for a worker to do. `summary` describes what its reply should hold. */
export type WorkerTask = { instructions: string; sections: BriefSection[]; access: 'read' | 'edit'; summary: string };

type TaskAndPlan = Pick<FixRun, 'task' | 'plan'>;

const taskAndPlan = ({ task, plan }: TaskAndPlan): BriefSection[] => [
  { name: 'TASK', text: task },
  { name: 'PLAN', text: plan },
];

export const planningTask = (run: TaskAndPlan, objections: Finding[]): WorkerTask => ({
  instructions:
    'You are planning the work that TASK describes. Read the code, then say which files change and how, which tests will show that it works, and what could go wrong. If there is a PLAN already, improve on it and answer OBJECTIONS.',
  sections: [...taskAndPlan(run), { name: 'OBJECTIONS', text: findingLines(objections) }],
  access: 'read',
  summary: 'the whole plan, in Markdown',
});

export const testWritingTask = (run: TaskAndPlan): WorkerTask => ({
  instructions:
    'You are writing the tests for the work that TASK and PLAN describe. Write only tests, which fail today and will pass once the work is done. Do not implement it.',
  sections: taskAndPlan(run),
  access: 'edit',
  summary: 'what the tests cover',
});

/** `testOutput` is set if the tests fail. `history` says what earlier attempts did, and is set only for a rescuer. */
export function fixingTask(run: TaskAndPlan, findings: Finding[], testOutput?: string, history?: string[]): WorkerTask {
  const opening = run.task ? 'You are implementing what TASK and PLAN describe.' : 'You are fixing a code change.';
  const aboutHistory = ' These have survived two fixes: HISTORY says what was tried, so find what that missed.';
  const proofs = findings.flatMap(describeProofTest).join('\n\n');
  return {
    instructions: `${opening} Fix each problem in FINDINGS at its cause, and make any FAILING TESTS pass. The findings are other models' claims, so check them against the code.${proofs && ABOUT_PROOFS}${history ? aboutHistory : ''}`,
    sections: [
      ...taskAndPlan(run),
      { name: 'FINDINGS', text: findingLines(findings) },
      { name: 'PROOFS', text: proofs },
      {
        name: 'FAILING TESTS',
        text: testOutput === '' ? 'The test command fails, and prints nothing.' : (testOutput ?? ''),
      },
      { name: 'HISTORY', text: history?.join('\n') ?? '' },
    ],
    access: 'edit',
    summary: 'what you changed, and why',
  };
}

const ABOUT_PROOFS =
  ' PROOFS has tests that fail because of a finding. Each is run on your edit, and its finding is fixed only when it passes. Do not add those files to the tree.';

function describeProofTest({ id, proof }: Finding): string[] {
  if (proof?.result !== 'reproduced' || !proof.test) return [];
  const { test, command = [], runs } = proof;
  const output = runs
    .find(({ on }) => on === 'head')
    ?.output.slice(-2000)
    .toWellFormed();
  return [`For ${id}, ${test.path}:\n${test.content}\n$ ${command.map(quoteForShell).join(' ')}\n${output}`];
}

const EDITING = `Make the edits in place, and no more than the job needs. Do not delete, skip or weaken a test. You cannot run the tests here; they are run after you. Edits to the files with that suffix, and to files that hold a masked secret, are thrown away.`;

/** `guidance` holds the notes that a person gave with `resume --note`. */
export function workerBrief(task: WorkerTask, files: ChangedFile[], guidance: string[], briefBytes: number): Brief {
  const room = briefBytes / 3;
  const instructions = [
    task.instructions,
    ABOUT_THE_TREE,
    task.access === 'edit' ? EDITING : 'Change nothing.',
    ...guidance.map((note) => `The person in charge adds: ${note}`),
  ];
  const sections = [...task.sections, { name: 'CHANGE SO FAR', text: wholeFilesWithin(files, room) }]
    .filter(({ text }) => text)
    .map(({ name, text }) => ({ name, text: prefixWithin(text, room) }));
  return composeBrief([...instructions, sections], z.strictObject({ summary: z.string().describe(task.summary) }));
}

function wholeFilesWithin(files: ChangedFile[], room: number): string {
  let text = '';
  let left = room;
  for (const file of files) {
    if (fileBytes(file) > left) continue;
    const diff = wholeDiff(file);
    text += diff;
    left -= sizeInBrief(diff);
  }
  return text;
}

const SECURITY_CHECKLIST = `The change is meant to carry out TASK. Check that it does, and go through this security checklist: input that reaches a query, a shell, a path or a page; missing authentication or authorisation; secrets in code or logs; unsafe deserialisation; requests to addresses that a user controls; weak cryptography or randomness; unbounded use of memory or time; new dependencies.`;

const ABOUT_A_PLAN = `The diff is not code, but a plan for TASK. Attack the plan: what it misses, what it would break in the tree, and what is unsafe.`;

const ABOUT_TESTS = `TEST CHANGES lists tests that an automatic fix deleted or may have weakened. Report any such edit that hides a fault.`;

export const planReviewExtras = (task: string): BriefExtras => ({
  instructions: [ABOUT_A_PLAN],
  sections: [{ name: 'TASK', text: task }],
});

/** Reviewers get the task and the signs of weakened tests, and nothing of what a worker said. */
export const branchReviewExtras = (task: string, weakenedTests: string[]): BriefExtras => ({
  instructions: [task && SECURITY_CHECKLIST, weakenedTests.length > 0 ? ABOUT_TESTS : ''],
  sections: [
    { name: 'TASK', text: task },
    { name: 'TEST CHANGES', text: weakenedTests.join('\n') },
  ].filter(({ text }) => text),
});
