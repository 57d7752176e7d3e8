// Declares `fix`, `build`, `resume` and `status`, and their flags.
import type { Command } from 'commander';
import type { Load } from '../command.ts';
import { listFormat, onlyFlag, summaryFlags, withFlags } from '../flags.ts';
import { tableFlags } from '../option-flags.ts';
import { addShortHelp } from '../short-help.ts';

const modules = {
  fix: () => import('../commands/fix.ts'),
};

export function addFixCommands(root: Command, load: Load): void {
  const fix = root
    .command('fix')
    .description('have a worker fix what blocks, on a new branch')
    .addOption(onlyFlag('fix only these findings, whatever their severity'));
  withFlags(
    fix,
    tableFlags(['loop', 'change', 'review'], { target: 'branch (default) or worktree' }),
    summaryFlags(),
  ).action((flags) => load(modules.fix, ({ startCommand }, context) => startCommand(flags, context)));

  const build = root.command('build').description('plan, test, implement and review a task');
  withFlags(
    build.requiredOption('--task <file>', 'the file that says what to build'),
    tableFlags(['loop', 'review']),
    summaryFlags(),
  ).action((flags) => load(modules.fix, ({ startCommand }, context) => startCommand(flags, context)));

  addShortHelp(fix, 'worker only test setup sandbox blocking reviewers target max-rounds');
  addShortHelp(build, 'task worker test setup sandbox reviewers max-rounds');

  const resume = root
    .command('resume <id>')
    .description('continue a fix or build')
    .option('--approve', 'say yes to what it asks')
    .option('--reject', 'end it, or with --note have it try again')
    .option('--note <text>', 'guidance for the worker')
    .option('--reviewers <a,b>', 'go on with these reviewers')
    .addOption(listFormat())
    .option('--quiet', 'print no progress on stderr');
  resume.action((id, flags) => load(modules.fix, ({ resumeCommand }, context) => resumeCommand(id, flags, context)));

  root
    .command('status [id]')
    .description('list fix and build runs')
    .addOption(listFormat())
    .action((id, flags) => load(modules.fix, ({ statusCommand }, context) => statusCommand(id, flags, context)));
}
