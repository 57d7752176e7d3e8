// Renders a report in GitLab's Code Quality format.
import type { Report } from '../../../schemas/report.ts';

export function toCodeQuality(_report: Report): string {
  throw new Error('not built yet');
}
