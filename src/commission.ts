import type { Ruling } from '../schemas/reply.ts';
import type { Finding, Report } from '../schemas/report.ts';
import type { Source } from './change/change.ts';
import type { Locate } from './findings/locate.ts';
import type { Intake } from './intake.ts';
import type { Material } from './plan/briefs/compose.ts';
import type { Draft } from './report/verdict.ts';
import type { AnswerStore } from './reviewers/seat.ts';

/** What the ledger and the fix loop add to a review. No flag of `run` and no caller of the library can set material. */
export type Commission = {
  instructions?: string[];
  material?: Material[];
  /** The vendors whose models wrote the change. */
  authors?: string[];
  recall?(source: Source, taken: Intake): Promise<Memory>;
};

/** What earlier rounds know. */
export type Memory = {
  /** The commit up to which the change has been reviewed. */
  since?: string;
  open: Finding[];
  answers: AnswerStore;
  /** Sets this round's findings against the earlier ones, and stores the result. */
  settle(draft: Draft, rulings: (Ruling & { by: string })[], locate: Locate): Promise<Report>;
};
