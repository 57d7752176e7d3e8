// A branch and its ledger in memory, for testing how findings are remembered without git.

import { ledgerSchema } from '../../schemas/ledger.ts';
import type { Report } from '../../schemas/report.ts';
import { mergeSettings } from '../../src/config/settings.ts';
import { finishReview, startReview } from '../../src/history/rounds.ts';
import { dismiss, findKnown, reopen, UnknownFinding } from '../../src/known/decide.ts';
import { EMPTY_LEDGER } from '../../src/known/ledger.ts';
import { basisOf } from '../../src/plan/basis.ts';
import { digest } from '../../src/platform/digest.ts';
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

export const digestOf = (tree: FileTexts) => digest([JSON.stringify(tree)]);

export class TrackedBranch {
  ledger = EMPTY_LEDGER;
  subject = 'a branch';
  readonly #commits: FileTexts[];

  constructor(base: FileTexts) {
    this.#commits = [base];
  }

  get tree(): FileTexts {
    return this.#commits.at(-1) ?? {};
  }

  /** Null deletes a file. */
  commit(files: Record<string, string | null>): this {
    const tree = Object.entries({ ...this.tree, ...files }).filter(([, text]) => text !== null);
    this.#commits.push(Object.fromEntries(tree) as FileTexts);
    return this;
  }

  dismiss(id = ''): this {
    this.ledger = { ...this.ledger, known: dismiss(this.ledger.known, this.#find(id), 'a private reason') };
    return this;
  }

  reopen(id = ''): this {
    this.ledger = { ...this.ledger, known: reopen(this.ledger, this.#find(id)) };
    return this;
  }

  #find(id: string) {
    const found = findKnown(this.ledger, this.subject, id);
    if (!found) throw new UnknownFinding(id);
    return found;
  }

  /** A commit's name is its position. Without `at`, the newest is reviewed. It is tracked unless `config` says otherwise. */
  async review(
    script: (seat: Seat) => Answer,
    { full, ...config }: ConfigWithPaths & { full?: boolean } = {},
    at = this.#commits.length - 1,
  ): Promise<Report> {
    const tree = this.#commits[at] ?? {};
    const since = (commit: string) => diffOf(this.#commits[Number(commit)] ?? {}, tree, config);
    const isCurrent = at === this.#commits.length - 1;
    const { paths } = config;
    const change = { paths, base: '0', head: `${at}`, digest: digestOf(tree), files: since('0') };
    const { settings } = basisOf({
      change: { ...change, guidelines: [] },
      settings: mergeSettings([], config),
      focus: [],
    });
    const review = { subject: this.subject, track: config.track ?? true, isCurrent, change, settings, full };
    const { ledger, memory } = startReview(this.ledger, review);
    this.ledger = ledger;
    const { earlier } = memory;
    const commit = earlier.reviewed?.commit;
    const workspace = {
      ...workspaceOf(tree, change.files),
      ...(commit && Number(commit) <= at && { newCommits: { commit, files: since(commit) } }),
    };
    const outcome = await reviewInMemory(workspace, planOf(workspace, config, earlier), script, {
      paths,
      memory,
      digest: change.digest,
    });
    const finished = finishReview(this.ledger, review, outcome);
    // Storing drops what the schema does not have.
    this.ledger = ledgerSchema.parse(JSON.parse(JSON.stringify(finished.ledger)));
    return finished.report;
  }
}
