// A whole review from its options, as the library and the MCP server offer it.

import type { Report } from '../../schemas/report.ts';
import type { Context } from '../platform/context.ts';
import { loadRequest, type ReviewOptions } from '../request.ts';
import { untrackedReview } from '../review.ts';

export async function reviewOnce(options: ReviewOptions, context: Context): Promise<Report> {
  const { report } = await untrackedReview(await loadRequest(options, context), context);
  options.onEvent?.({ type: 'report', report });
  return report;
}
