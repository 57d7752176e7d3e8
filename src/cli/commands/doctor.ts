// The `doctor` command: tests the safeguards on the installed CLIs or, with `--live`, their logins, and prints the results.

import { diagnose, diagnosisText } from '../../doctor/doctor.ts';
import { liveDiagnosisText, reviewLive } from '../../doctor/live.ts';
import { type CommandContext, EXIT } from '../command.ts';
import { parseNames } from '../option-flags.ts';
import { createProgress } from '../progress.ts';
import type { ListFlags } from '../terminal.ts';

export async function doctorCommand(
  { reviewers, live, format = 'text' }: ListFlags & { reviewers?: string; live?: boolean },
  context: CommandContext,
): Promise<number> {
  if (live) return liveCommand(parseNames(reviewers), { format }, context);
  const diagnosis = await diagnose(parseNames(reviewers), context);
  await context.terminal.printListing({ format }, diagnosis, diagnosisText(diagnosis));
  // The sandbox has no say in the exit code, because only `--prove` needs it, and that tests it again.
  const results = diagnosis.reviewers.flatMap(({ checks }) => Object.values(checks).map(({ result }) => result));
  if (results.includes('fail')) return EXIT.failed;
  return results.length === 0 || results.includes('not proven') ? EXIT.unproven : 0;
}

async function liveCommand(names: string[] | undefined, flags: ListFlags, context: CommandContext): Promise<number> {
  const { onEvent, say, end } = await createProgress(context);
  say('each reviewer will now review a tiny built-in change with your own login, which spends a few tokens');
  const diagnosis = await reviewLive(names, onEvent, context).finally(end);
  await context.terminal.printListing(flags, diagnosis, liveDiagnosisText(diagnosis));
  if (diagnosis.reviewers.some(({ problems }) => problems.length > 0)) return EXIT.failed;
  return diagnosis.reviewers.length === 0 ? EXIT.unproven : 0;
}
