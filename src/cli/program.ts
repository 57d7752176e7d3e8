// Puts the command line together from declarations/. The code of a command is in commands/, and is loaded only when
// it runs.
import { Command, type CommandUnknownOpts } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { withoutCiCommands } from '../platform/text.ts';
import type { Execute, Load } from './command.ts';
import { addFindingsCommands } from './declarations/findings.ts';
import { addFixCommands } from './declarations/fix.ts';
import { addReviewCommands, EXAMPLES } from './declarations/review.ts';
import { addReviewerCommands } from './declarations/reviewers.ts';
import { addSavedReviewCommands } from './declarations/saved-reviews.ts';
import { addPersonaCommands, addSetUpCommands } from './declarations/set-up.ts';
import type { Host } from './terminal.ts';

const VERBOSE = "log the config files, each step and each child's command to stderr";

export function createProgram(execute: Execute, { stdout, stderr }: Host): Command {
  const root = new Command(manifest.name)
    .description(manifest.description)
    .version(manifest.version)
    // Otherwise a value such as `--title -V` would be taken for one of the program's own flags.
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({
      writeOut: (text) => stdout.write(text),
      writeErr: (text) => stderr.write(withoutCiCommands(text)),
      outputError: (text, write) => write(text.replace(/^error:/, `${manifest.name}:`)),
    })
    .addHelpText('after', EXAMPLES);
  root.hook('preAction', (_root, command) => {
    // By convention, the file `-` is stdout.
    if (command.getOptionValue('output') === '-') command.setOptionValue('output', undefined);
    // Commander stores an empty text where `parseNames` has returned nothing.
    if (command.getOptionValue('reviewers') === '') command.setOptionValue('reviewers', undefined);
  });
  let verbose = false;
  const load: Load = (module, use) => execute(verbose, async (context) => use(await module(), context));

  addReviewCommands(root.commandsGroup('Review:'), load);
  addSavedReviewCommands(root.commandsGroup('Read saved reviews:'), load);
  const findings = root.commandsGroup('Act on findings:').command('findings');
  addFindingsCommands(findings.description('read, question, prove, apply or dismiss findings'), load);
  addFixCommands(root, load);
  addReviewerCommands(root.commandsGroup('Set up:'), load);
  addSetUpCommands(root, load);
  addPersonaCommands(root.command('personas').description('manage the pools of personas'), load);
  for (const command of withSubcommands(root)) {
    command.option('--verbose', VERBOSE).on('option:verbose', () => {
      verbose = true;
    });
    if (command !== root) command.version(manifest.version).options.at(-1)?.hideHelp();
  }
  return root;
}

const withSubcommands = (command: CommandUnknownOpts): CommandUnknownOpts[] => [
  command,
  ...command.commands.flatMap(withSubcommands),
];
