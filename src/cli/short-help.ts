// Gives a command that has many flags two kinds of help: `-h` for those that most people need, and `--help` for all.

import type { CommandUnknownOpts } from 'commander';

export function addShortHelp(command: CommandUnknownOpts, commonFlags: string): void {
  const common = ['help', ...commonFlags.split(' ')].map((name) => `--${name}`);
  command
    .helpOption('--help', 'show every flag')
    .optionsGroup('Options:')
    .option('-h', 'show only the common flags')
    .on('option:h', () => {
      for (const option of command.options) option.hideHelp(!common.includes(option.long ?? ''));
      command.help();
    });
}
