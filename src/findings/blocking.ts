// Decides whether a finding blocks a change. The verdict, `--fail-on` and `fix` all ask this one function.
import type { Finding } from '../../schemas/report.ts';
import { atLeast, type Severity } from '../../schemas/severity.ts';

export const isBlocking = ({ severity, location, preexisting }: Finding, threshold: Severity) =>
  atLeast(severity, threshold) && location !== 'not_found' && !preexisting;
