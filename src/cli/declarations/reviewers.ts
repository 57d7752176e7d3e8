// Declares the commands that inspect the reviewers' CLIs, `detect` and `doctor`, and their flags.
import type { Command } from 'commander';
import type { Load } from '../command.ts';
import { choice, textFormat } from '../flags.ts';

const modules = {
  detect: () => import('../commands/detect.ts'),
  doctor: () => import('../commands/doctor.ts'),
};

export function addReviewerCommands(root: Command, load: Load): void {
  root
    .command('detect')
    .description('list the reviewer CLIs that are installed')
    .option('--self <name|none>', 'the calling CLI')
    .addOption(choice('--format <format>', 'how to print it (default: json)', ['json', 'text']))
    .action((flags) => load(modules.detect, ({ detectCommand }, context) => detectCommand(flags, context)));
  root
    .command('doctor')
    .description('prove on your CLIs that a hostile change is safe')
    .option('--reviewers <a,b>', 'which CLIs to test (default: every installed one)')
    .option('--live', 'test your real logins instead; spends a few tokens')
    .addOption(textFormat())
    .action((flags) => load(modules.doctor, ({ doctorCommand }, context) => doctorCommand(flags, context)));
}
