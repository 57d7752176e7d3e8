// Findings and helpers that the tests of posting share.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Report } from '../../../schemas/report.ts';
import { reply, type TestBox } from '../../support/box.ts';
import { BUG } from '../../support/fixtures.ts';

export const ON_DELETED_LINE = {
  ...BUG,
  line: 4,
  quote: 'raise UserNotFound(id)',
  claim: 'The error class is now dead code',
  evidence: '',
};

export const finds = (box: TestBox, ...findings: object[]) => box.reviewers(['codex'], () => reply(findings));

/** Saves a report outside the repository, and returns its path. */
export function saved(box: TestBox, report: Report): string {
  const file = join(box.root, 'report.json');
  writeFileSync(file, JSON.stringify(report));
  return file;
}

export const postSaved = (box: TestBox, report: Report, ...flags: string[]) =>
  box.report(['show', saved(box, report), '--post', '--format', 'json', ...flags]);
