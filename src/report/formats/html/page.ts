// Renders a report as one self-contained web page.
import type { Report } from '../../../../schemas/report.ts';
import type { SavedDiff } from '../../../../schemas/saved-review.ts';

export function toHtml(_report: Report, _diff: SavedDiff | undefined): string {
  throw new Error('not built yet');
}
