import type { Report } from '../schemas/report.ts';
import type { ReviewOptions } from './options.ts';
import { review as pipeline } from './review.ts';

export type { Detection } from '../schemas/detection.ts';
export type { Coverage, Finding, Report, ReviewerRow, SeatRow, SetAside, Testimony } from '../schemas/report.ts';
export type { Severity } from '../schemas/severity.ts';
export { mergeFindings, type ReplyFinding } from './findings/merge-external.ts';
export type { ReviewEvent, ReviewOptions } from './options.ts';
export { UsageError } from './platform/errors.ts';

export { type DetectOptions, detect } from './reviewers/detect.ts';

/** Reviews one change. It never prints or exits, a reviewer's failure is in the report, and only wrong usage throws. */
export const review = (options: ReviewOptions = {}): Promise<Report> => pipeline(options);
