// Runs the pure steps of a review on files and replies that exist only in memory. No process is started, so the rules of
// planning, verdicts and the ledger can be tested in milliseconds.
import { createTwoFilesPatch } from 'diff';
import type { Config } from '../../schemas/config.ts';
import type { Outcome } from '../../schemas/report.ts';
import { type Change, type ChangedFile, withHunks } from '../../src/change/change.ts';
import { createClassifier } from '../../src/change/kinds.ts';
import { parseHunks } from '../../src/change/parse-diff.ts';
import { patchSource } from '../../src/change/patch.ts';
import { readPatch } from '../../src/change/patch-files.ts';
import type { Proving } from '../../src/checks/check.ts';
import { runChecks } from '../../src/checks/index.ts';
import { recogniseFindings } from '../../src/checks/recognise.ts';
import type { FlagOnlyOptions } from '../../src/config/options.ts';
import { mergeSettings } from '../../src/config/settings.ts';
import { collectFindings } from '../../src/findings/collect.ts';
import { openCode } from '../../src/findings/locate.ts';
import { type Memory, NO_MEMORY } from '../../src/known/memory.ts';
import type { Basis } from '../../src/plan/basis.ts';
import { type EarlierRounds, type Plan, planReview } from '../../src/plan/plan.ts';
import { PLAIN_ROLE, TEAM_ROLES } from '../../src/plan/roles.ts';
import { triage } from '../../src/plan/triage.ts';
import { unique } from '../../src/platform/lists.ts';
import { SILENT_LOGGER } from '../../src/platform/log.ts';
import { buildReport } from '../../src/report/build.ts';
import type { ReviewOutcome } from '../../src/review.ts';
import { askWithRetry, toSeatResult } from '../../src/reviewers/attempts.ts';
import { failedCall } from '../../src/reviewers/call.ts';
import type { Seat, SeatRunner } from '../../src/reviewers/runner.ts';
import { authorsOf, reviewerNamed } from '../../src/reviewers/select.ts';
import { runSeats } from '../../src/run-seats.ts';
import type { Workspace } from '../../src/workspace/workspace.ts';

export type FileTexts = Record<string, string>;

/** What a seat comes back with: the text of its reply, or a failure. */
export type Answer = string | Outcome;

export const TIMED_OUT: Outcome = { status: 'timeout', cause: 'timeout', reason: 'no answer' };

export const replyText = (findings: object[] = [], extra: object = {}) =>
  JSON.stringify({ findings, checked: ['the diff'], ...extra });

/** `paths` makes the review a partial one. */
export type ConfigWithPaths = Config & { paths?: string[] };

/** One patch for each file that differs. */
export function patchesOf(before: FileTexts, after: FileTexts): string[] {
  return unique([...Object.keys(before), ...Object.keys(after)])
    .filter((path) => before[path] !== after[path])
    .map((path) => {
      const name = (prefix: string, texts: FileTexts) => (path in texts ? `${prefix}/${path}` : '/dev/null');
      return createTwoFilesPatch(name('a', before), name('b', after), before[path] ?? '', after[path] ?? '');
    });
}

export function diffOf(before: FileTexts, after: FileTexts, config: ConfigWithPaths = {}): ChangedFile[] {
  return patchesOf(before, after).flatMap((patch) => filesOfPatch(patch, config));
}

export function filesOfPatch(patch: string, config: ConfigWithPaths = {}): ChangedFile[] {
  const kindOf = createClassifier({ ...mergeSettings([], config), paths: config.paths, generated: new Set() });
  const patched = readPatch(patch);
  return patchSource(patched).entries.map((entry) => {
    const hunks = patched.filter(({ path }) => path === entry.path).flatMap((file) => parseHunks(file.hunks));
    return { ...withHunks(entry, hunks), kind: kindOf(entry) };
  });
}

export const workspaceOf = (tree: FileTexts, files: ChangedFile[]): Workspace => ({
  snapshot: {
    modes: new Map(Object.keys(tree).map((path) => [path, '100644'])),
    leftOut: new Set(),
    read: (path) => tree[path],
    write: async () => {},
    alterations: async () => [],
  },
  oldVersions: { alterations: async () => [] },
  files,
  description: { title: 'The title', body: '', commits: '' },
  guidelines: [],
  focus: [],
  maskedPaths: new Set(),
  warnings: [],
});

export function planOf(workspace: Workspace, config: Config & FlagOnlyOptions = {}, earlier?: EarlierRounds): Plan {
  const settings = mergeSettings([], { reviewers: ['codex'], ...config });
  const reviewers = (settings.reviewers ?? []).map((name) => ({
    ...reviewerNamed(name, settings, {}),
    skipped: undefined,
  }));
  const [panel, roles] =
    settings.panel === 'team' ? (['team', TEAM_ROLES] as const) : (['plain', [PLAIN_ROLE]] as const);
  return planReview(workspace, { panel, roles: [...roles], reviewers, warnings: [] }, settings, earlier);
}

export const scriptedRunner = (script: (seat: Seat) => Answer): SeatRunner => ({
  probe() {},
  hasSavedReply: () => false,
  requireCalls() {},
  timeFor: ({ timeoutMs }, until) => until(timeoutMs, 0),
  versions: async () => new Map(),
  spending: () => new Map(),
  run: (seats, { read }) =>
    Promise.all(
      seats.map(async (seat) => {
        const call = async (brief: string) => {
          const answer = script({ ...seat, brief });
          return typeof answer === 'string' ? { text: answer, raw: answer } : failedCall(answer);
        };
        const attempts = await askWithRetry(
          seat.brief,
          call,
          (text) => read(text, seat),
          () => true,
        );
        return toSeatResult(seat, attempts, 0);
      }),
    ),
});

export async function reviewInMemory(
  workspace: Workspace,
  plan: Plan,
  script: (seat: Seat) => Answer,
  {
    paths,
    proving,
    memory = NO_MEMORY,
    digest = 'digest',
    change,
    basis,
  }: {
    paths?: string[];
    proving?: Proving;
    memory?: Memory;
    digest?: string;
    change?: Partial<Change>;
    basis?: Basis;
  } = {},
): Promise<ReviewOutcome> {
  const runner = scriptedRunner(script);
  const reviewed = openCode(workspace, digest);
  const results = await runSeats(plan, reviewed, runner);
  const input = { plan, workspace, reviewed, results, runner, proving };
  const recognised = await recogniseFindings(await collectFindings(results, reviewed), memory, input);
  const checked = await runChecks(recognised, input, SILENT_LOGGER);
  const subject = {
    change: { target: 'branch', base: 'base', head: 'head', digest, paths, ...change },
    basis,
    records: memory.records,
    triage: triage(workspace.files, () => []),
    authors: authorsOf(null),
  };
  const report = buildReport(subject, plan, results, checked, {
    versions: new Map(),
    spending: new Map(),
    alteredFiles: [],
    warnings: [],
  });
  return { report, files: workspace.files, results };
}

/** Reviews a change that adds these files. */
export async function reviewAdded(tree: FileTexts, config: Config & FlagOnlyOptions, script: (seat: Seat) => Answer) {
  const workspace = workspaceOf(tree, diffOf({}, tree, config));
  return (await reviewInMemory(workspace, planOf(workspace, config), script)).report;
}
