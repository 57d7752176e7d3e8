// Says which findings a `fix` or `build` run has to fix.

import type { FixRun } from '../../schemas/fix-run.ts';
import type { Finding } from '../../schemas/report.ts';
import { isBlocking } from '../findings/blocking.ts';

export const blockersAmong = (findings: Finding[], { only, rules }: FixRun) =>
  findings.filter((finding) => (only ? only.chosen.includes(finding.id) : isBlocking(finding, rules.blocking)));
