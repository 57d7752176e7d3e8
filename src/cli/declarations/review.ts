// Declares the commands that review a change, `run` and `pre-push`, and their flags.
import type { Command } from 'commander';
import { SEVERITIES } from '../../../schemas/severity.ts';
import type { Load } from '../command.ts';
import { choice, withFlags } from '../flags.ts';
import { tableFlags } from '../option-flags.ts';
import { addShortHelp } from '../short-help.ts';

export const EXAMPLES = `
Examples:
  adversarial-review run --format text
  adversarial-review run --target worktree --reviewers codex,gemini --verify
  adversarial-review run --target pr:128 --deep --post
  git diff | adversarial-review run --target diff:- --fail-on high`;

const modules = {
  prePush: () => import('../commands/pre-push.ts'),
  run: () => import('../commands/run.ts'),
};

export function addReviewCommands(root: Command, load: Load): void {
  const run = root
    .command('run')
    .description('review a change')
    .argument('[paths...]', 'review only these files and folders of it')
    .addHelpText('after', EXAMPLES);
  addShortHelp(run, 'target base reviewers model deep verify prove track format post fail-on dry-run');
  const help = { format: 'how to print the report (default: json)' };
  withFlags(run, tableFlags(['change', 'review', 'run', 'report'], help)).action((paths, flags) =>
    load(modules.run, ({ runCommand }, context) => runCommand({ ...flags, paths }, context)),
  );

  const prePush = root
    .command('pre-push [remote] [url]')
    .description("review the commits of a push, as git's hook")
    .addOption(
      choice('--fail-on <severity>', 'stop the push at this severity or above', SEVERITIES).default('high' as const),
    );
  withFlags(prePush, tableFlags(['review'])).action((remote, _url, flags) =>
    load(modules.prePush, ({ prePushCommand }, context) => prePushCommand(remote, flags, context)),
  );

  addShortHelp(prePush, 'fail-on reviewers model deep verify exclude');
}
