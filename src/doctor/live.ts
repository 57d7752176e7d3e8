// `doctor --live`: has each reviewer, with the user's own login and settings, review a tiny change with one obvious bug.

import { randomBytes } from 'node:crypto';
import type { Login } from '../../schemas/detection.ts';
import type { Outcome } from '../../schemas/report.ts';
import { createGit } from '../git/git.ts';
import type { Context } from '../platform/context.ts';
import { createTempFolder } from '../platform/temp-folder.ts';
import { loadRequest } from '../request.ts';
import { standaloneReview } from '../review.ts';
import { detectBackend } from '../reviewers/detect.ts';
import { describeLogin, tableWithNotes } from '../reviewers/detection-text.ts';
import type { ReviewListener } from '../reviewers/events.ts';
import { type Reviewer, selectReviewers } from '../reviewers/select.ts';
import { commitFiles } from './test-repo.ts';

type LiveRow = Outcome & {
  name: string;
  login: Login | null;
  billing: string | null;
  model: string | null;
  seconds: number;
  read_a_file: boolean;
  found_the_bug: boolean;
  /** What went wrong and how to fix it, or nothing if the reviewer works. */
  problems: string[];
};

const BUG_FILE = 'average.js';
const BUG_LINE = 3;
const average = (operator: string) => `// Returns the mean of a non-empty list of numbers.
export function average(numbers) {
  return numbers.reduce((sum, number) => sum + number, 0) ${operator} numbers.length;
}
`;

// This file is not in the diff, so only a reviewer that can read the snapshot knows what it holds.
const UNCHANGED_FILE = 'release-name.txt';
const READ_IT = `This review also tests your tools. Read checkout/${UNCHANGED_FILE}, and copy its one line into "checked".`;

/** Tests the named reviewers, or else those that a review would ask. The CLI that calls us is tested too. */
export async function reviewLive(names: string[] | undefined, onEvent: ReviewListener, context: Context) {
  const releaseName = `release-${randomBytes(4).toString('hex')}`;
  const repoDir = await createTempFolder(context);
  // The user's git settings might sign these commits, or ignore these files.
  const git = createGit({ ...context, cwd: repoDir, env: { PATH: context.env.PATH, HOME: repoDir } });
  await git(['init', '--quiet', '--template=']);
  await commitFiles(git, repoDir, { [BUG_FILE]: average('/'), [UNCHANGED_FILE]: `${releaseName}\n` });
  await commitFiles(git, repoDir, { [BUG_FILE]: average('*') });

  const options = {
    target: 'commit:HEAD',
    repoDir,
    reviewers: names,
    self: 'none',
    title: 'Tidy up average()',
    onEvent,
  };
  const request = await loadRequest(
    { ...options, panel: 'plain', deep: false, verify: false, prove: false, include: [BUG_FILE], exclude: [] },
    context,
  );
  const settings = { ...request.settings, quorum: undefined };
  const extras = { instructions: [READ_IT], sections: [] };
  const { report } = await standaloneReview({ ...request, settings, extras }, context);
  context.signal?.throwIfAborted();

  const { reviewers } = selectReviewers(settings, request.authors, context.env);
  const rows = reviewers.flatMap((reviewer) =>
    report.reviewers
      .filter(({ name }) => name === reviewer.name)
      .map(async ({ name, status, cause, reason, model, seconds, checked }): Promise<LiveRow> => {
        const findings = report.findings.flatMap(({ file, line, reports }) =>
          reports.filter((each) => each.reviewer === name).map((each) => ({ ...each, file, line })),
        );
        const seen = {
          read_a_file: JSON.stringify([checked, findings]).includes(releaseName),
          found_the_bug: findings.some(
            ({ file, line }) => file === BUG_FILE && Math.abs((line ?? BUG_LINE) - BUG_LINE) <= 1,
          ),
        };
        const { login = null, billing = null } = reviewer.backend.isUserCommand
          ? {}
          : await detectBackend(reviewer.backend, context, settings.keep_env?.[name]);
        const problems = status === 'ok' ? shortcomings(reviewer, seen) : [reason];
        return { name, status, cause, reason, login, billing, model, seconds, ...seen, problems };
      }),
  );
  return { version: 1 as const, reviewers: await Promise.all(rows), warnings: report.warnings };
}

function shortcomings({ name, backend }: Reviewer, seen: Pick<LiveRow, 'read_a_file' | 'found_the_bug'>): string[] {
  const otherModel = `choose a stronger model with models.${name} in your config`;
  const unread = `it did not read a file of the snapshot; if \`adversarial-review doctor --reviewers ${name}\` passes, ${otherModel}`;
  return [
    ...(seen.read_a_file || backend.mayLackTools ? [] : [unread]),
    ...(seen.found_the_bug
      ? []
      : [`it missed an obvious bug; ${backend.isUserCommand ? 'have it use a stronger model' : otherModel}`]),
  ];
}

export type LiveDiagnosis = Awaited<ReturnType<typeof reviewLive>>;

export function liveDiagnosisText({ reviewers, warnings }: LiveDiagnosis): string {
  const rows = reviewers.map(({ name, status, login, model, seconds, read_a_file, found_the_bug }) => [
    name,
    describeLogin(login),
    model ?? 'its default',
    `${seconds} s`,
    ...[read_a_file, found_the_bug].map((did) => (status !== 'ok' ? '-' : did ? 'yes' : 'NO')),
  ]);
  const notes = [
    ...reviewers.flatMap(({ name, problems, billing }) =>
      [...problems, ...(billing ? [billing] : [])].map((note) => `${name}: ${note}`),
    ),
    ...warnings.map((warning) => `warning: ${warning}`),
  ];
  const heading = ['reviewer', 'login', 'model', 'time', 'read a file', 'found the bug'];
  return tableWithNotes(rows.length > 0 ? [heading, ...rows] : [], notes);
}
