// `--post`: posts a report on its pull request, and tells the user what came of it.

import type { ForgeName } from '../../schemas/choices.ts';
import type { Report } from '../../schemas/report.ts';
import type { Warning } from '../../schemas/warning.ts';
import { messageOf } from '../platform/errors.ts';
import { postReport } from '../report/post.ts';
import { addWarnings, describeWarning } from '../report/warnings.ts';
import type { CommandContext } from './command.ts';

export type PostFlags = { forge?: ForgeName; quiet?: boolean };

/** A failure is a warning in the report that is returned. */
export async function tryToPost(report: Report, { quiet }: PostFlags, context: CommandContext): Promise<Report> {
  try {
    const done = await context.log.step('post', () => postReport(report, context));
    if (!quiet) context.terminal.say(done);
    return report;
  } catch (error) {
    const warning: Warning = { code: 'not_posted', reason: messageOf(error) };
    context.terminal.say(describeWarning(warning));
    return addWarnings(report, [warning]);
  }
}

/** `--post --dry-run`: the text of all that would be posted. */
export async function previewPost(_report: Report, _flags: PostFlags, _context: CommandContext): Promise<string> {
  throw new Error('not built yet');
}
