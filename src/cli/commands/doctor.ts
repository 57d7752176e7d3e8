// The `doctor` command: tests the safeguards on the installed CLIs, and prints the result of each check.

import { diagnose, diagnosisText } from '../../doctor/doctor.ts';
import { type CommandContext, EXIT } from '../command.ts';
import { parseNames } from '../flags.ts';
import type { ListFlags } from '../terminal.ts';

export async function doctorCommand(
  { reviewers, format = 'text' }: ListFlags & { reviewers?: string },
  context: CommandContext,
): Promise<number> {
  const diagnosis = await diagnose(parseNames(reviewers), context);
  await context.terminal.printListing({ format }, diagnosis, diagnosisText(diagnosis));
  const results = diagnosis.reviewers.flatMap(({ checks }) => Object.values(checks).map(({ result }) => result));
  if (results.includes('fail')) return EXIT.failed;
  return results.length === 0 || results.includes('not proven') ? EXIT.unproven : 0;
}
