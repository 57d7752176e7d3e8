// A branch and its ledger in memory, for testing the rules of `--track` without git.

import type { Report } from '../../schemas/report.ts';
import { mergeSettings } from '../../src/config/settings.ts';
import { emptyLedger } from '../../src/history/ledger-file.ts';
import { finishRound, startRound } from '../../src/history/rounds.ts';
import type { Seat } from '../../src/reviewers/runner.ts';
import {
  type Answer,
  type ConfigWithPaths,
  diffOf,
  type FileTexts,
  planOf,
  reviewInMemory,
  workspaceOf,
} from './in-memory.ts';

export class TrackedBranch {
  ledger = emptyLedger('a branch');
  readonly #commits: FileTexts[];

  constructor(base: FileTexts) {
    this.#commits = [base];
  }

  /** Null deletes a file. */
  commit(files: Record<string, string | null>): this {
    const tree = Object.entries({ ...this.#commits.at(-1), ...files }).filter(([, text]) => text !== null);
    this.#commits.push(Object.fromEntries(tree) as FileTexts);
    return this;
  }

  /** A commit's name is its position. Without `at`, the newest is reviewed. */
  async review(
    script: (seat: Seat) => Answer,
    config: ConfigWithPaths = {},
    at = this.#commits.length - 1,
  ): Promise<Report> {
    const tree = this.#commits[at] ?? {};
    const since = (commit: string) => diffOf(this.#commits[Number(commit)] ?? {}, tree, config);
    const isCurrent = at === this.#commits.length - 1;
    const { paths } = config;
    const change = { paths, base: '0', head: `${at}`, digest: JSON.stringify(tree), files: since('0'), isCurrent };
    const settings = mergeSettings([], config);
    const { ledger, round, earlier } = startRound(this.ledger, change, settings);
    const commit = earlier.reviewed?.commit;
    const workspace = {
      ...workspaceOf(tree, change.files),
      ...(commit && Number(commit) <= at && { newCommits: { commit, files: since(commit) } }),
    };
    const outcome = await reviewInMemory(workspace, planOf(workspace, config, earlier), script, { paths });
    const finished = finishRound(ledger, round, change, settings, outcome);
    this.ledger = finished.ledger;
    return finished.report;
  }
}
