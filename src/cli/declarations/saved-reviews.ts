// Declares the commands that read saved reviews, `show`, `history` and `merge`, and their flags.
import { type Command, Option } from 'commander';
import type { Load } from '../command.ts';
import { listFormat, savedReportFlags, withFlags } from '../flags.ts';
import { tableFlags } from '../option-flags.ts';

const modules = {
  history: () => import('../commands/history.ts'),
  show: () => import('../commands/show.ts'),
};

const reportFlags = (format: string) =>
  tableFlags(['report'], { format: `how to print the report (default: ${format})` });

export function addSavedReviewCommands(root: Command, load: Load): void {
  const show = root
    .command('show')
    .description('print a saved review, or a report file')
    .argument('[review]', "its id, a finding's id, or a file (default: this branch's latest)")
    .addOption(new Option('--open', 'open it in the browser').conflicts(['format', 'output', 'dryRun']))
    .addOption(
      new Option('--log <reviewer>', 'print what that reviewer was sent, and all that it said').conflicts([
        'open',
        'post',
        'only',
        'minSeverity',
        'failOn',
      ]),
    );
  withFlags(show, reportFlags('text'), savedReportFlags()).action((review, flags) =>
    load(modules.show, ({ showCommand }, context) => showCommand(review, flags, context)),
  );

  root
    .command('history')
    .description("list this repository's saved reviews")
    .option('--stats', 'count what each reviewer found, and what it cost')
    .addOption(new Option('--clear', 'remove them').conflicts('stats'))
    .option('--all', 'those of every repository')
    .option('--repo-dir <dir>', 'the repository (default: here)')
    .addOption(listFormat())
    .action((flags) => load(modules.history, ({ historyCommand }, context) => historyCommand(flags, context)));

  const merge = root
    .command('merge')
    .description('combine reports on one change')
    .argument('<reports...>', 'files, or the ids of saved reviews')
    .option('--expect <a,b>', 'make it a gap if one of these reviewers has no report');
  withFlags(merge, reportFlags('json'), savedReportFlags()).action((files, flags) =>
    load(modules.show, ({ mergeCommand }, context) => mergeCommand(files, flags, context)),
  );
}
