// The library's public exports. Importing it has no side effects.

import type { Detection } from '../schemas/detection.ts';
import type { Report, ReviewerFinding } from '../schemas/report.ts';
import { reviewWithHistory, reviewWithoutHistory } from './history/review-with-history.ts';
import { withContext } from './platform/context.ts';
import type { Env } from './platform/env.ts';
import { loadRequest, type ReviewOptions } from './request.ts';
import { detectBackends } from './reviewers/detect.ts';

export type { Detection } from '../schemas/detection.ts';
export type { Coverage, Finding, Report, ReviewerFinding, ReviewerRow, SeatRow, SetAside } from '../schemas/report.ts';
export type { Severity } from '../schemas/severity.ts';
export { mergeFindings, type ReplyFinding } from './findings/merge-external.ts';
export { UsageError } from './platform/errors.ts';
export type { ReviewOptions } from './request.ts';
export type { ReviewEvent } from './reviewers/events.ts';

/** @deprecated Use `ReviewerFinding`. */
export type Testimony = ReviewerFinding;

/** Reviews one change. It never prints or exits, a reviewer's failure is in the report, and only wrong usage throws. */
export const review = (options: ReviewOptions = {}): Promise<Report> =>
  withContext({ env: options.env, signal: options.signal }, async (context) => {
    const request = await loadRequest(options, context);
    // The state folder is touched only on request.
    const { report } = await (options.save
      ? reviewWithHistory(request, {}, context)
      : reviewWithoutHistory(request, context));
    options.onEvent?.({ type: 'report', report });
    return report;
  });

export type DetectOptions = { self?: string; env?: Env; signal?: AbortSignal };

/** Lists the reviewer CLIs that are installed, and whether they are logged in. It calls no model. */
export const detect = ({ self, env, signal }: DetectOptions = {}): Promise<Detection> =>
  withContext({ env, signal }, (context) => detectBackends(self, context));
