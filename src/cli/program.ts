// Declares every command and its flags. The code of a command is in commands/, and is loaded only when it runs.
import { Command, type CommandUnknownOpts, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { SEVERITIES } from '../../schemas/severity.ts';
import { withoutCiCommands } from '../platform/text.ts';
import type { Execute, Load } from './command.ts';
import {
  changeFlags,
  choice,
  ledgerFlags,
  listFormat,
  loopFlags,
  onlyFlag,
  reportFlags,
  reviewFlags,
  runOnlyFlags,
  savedReportFlags,
  summaryFlags,
  withFlags,
} from './flags.ts';
import { addReviewerCommands } from './reviewer-commands.ts';
import { addShortHelp } from './short-help.ts';
import type { Host } from './terminal.ts';

const EXAMPLES = `
Examples:
  adversarial-review run --format text
  adversarial-review run --target worktree --reviewers codex,gemini --verify
  adversarial-review run --target pr:128 --panel team --post
  git diff | adversarial-review run --target diff:- --fail-on high`;

const HARNESSES = 'the agent: codex, copilot, gemini, grok or claude';
const VERBOSE = "log the config files, each step and each child's command to stderr";

const modules = {
  findings: () => import('./commands/findings.ts'),
  fix: () => import('./commands/fix.ts'),
  init: () => import('./commands/init.ts'),
  install: () => import('./commands/install.ts'),
  mcp: () => import('../mcp/server.ts'),
  history: () => import('./commands/history.ts'),
  prePush: () => import('./commands/pre-push.ts'),
  personas: () => import('./commands/personas.ts'),
  run: () => import('./commands/run.ts'),
  show: () => import('./commands/show.ts'),
};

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
  });
  let verbose = false;
  const load: Load = (module, use) => execute(verbose, async (context) => use(await module(), context));

  addReviewCommands(root.commandsGroup('Review:'), load);
  addSavedReviewCommands(root.commandsGroup('Read saved reviews:'), load);
  addFixCommands(root.commandsGroup('Act on findings:'), load);
  addFindingsCommands(root.command('findings').description('list, dismiss or reopen findings'), load);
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

function addReviewCommands(root: Command, load: Load): void {
  const run = root
    .command('run')
    .description('review a change')
    .argument('[paths...]', 'review only these files and folders of it')
    .addHelpText('after', EXAMPLES);
  const targets = "branch (default), worktree, staged, commit:REV, range:A..B, diff:PATH, diff:-, pr:N or a PR's URL";
  withFlags(run, changeFlags(targets), reviewFlags(), reportFlags(), runOnlyFlags()).action((paths, flags) =>
    load(modules.run, ({ runCommand }, context) => runCommand({ ...flags, paths }, context)),
  );

  addShortHelp(run, 'target base reviewers model panel verify prove track format post fail-on dry-run');

  const prePush = root
    .command('pre-push <remote> [url]')
    .description("review the commits of a push, as git's hook")
    .addOption(
      choice('--fail-on <severity>', 'stop the push at this severity or above', SEVERITIES).default('high' as const),
    );
  withFlags(prePush, reviewFlags()).action((remote, _url, flags) =>
    load(modules.prePush, ({ prePushCommand }, context) => prePushCommand(remote, flags, context)),
  );

  addShortHelp(prePush, 'fail-on reviewers model panel verify exclude');
}

function addSavedReviewCommands(root: Command, load: Load): void {
  const show = root
    .command('show')
    .description('print a saved review, or a report file')
    .argument('[review]', "its id, or a file (default: this repository's latest)")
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
  withFlags(merge, reportFlags(), savedReportFlags()).action((files, flags) =>
    load(modules.show, ({ mergeCommand }, context) => mergeCommand(files, flags, context)),
  );
}

function addFixCommands(root: Command, load: Load): void {
  const fix = root
    .command('fix')
    .description('have a worker fix what blocks, on a new branch')
    .addOption(onlyFlag('fix only these findings, whatever their severity'));
  withFlags(fix, loopFlags(), reviewFlags(), summaryFlags(), changeFlags('branch (default) or worktree')).action(
    (flags) => load(modules.fix, ({ startCommand }, context) => startCommand(flags, context)),
  );

  const build = root.command('build').description('plan, test, implement and review a task');
  withFlags(
    build.requiredOption('--task <file>', 'the file that says what to build'),
    loopFlags(),
    reviewFlags(),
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

function addFindingsCommands(findings: Command, load: Load): void {
  withFlags(
    findings.command('list').description("list this branch's findings").addOption(listFormat()),
    ledgerFlags(),
  ).action((flags) => load(modules.findings, ({ listCommand }, context) => listCommand(flags, context)));
  const dismiss = findings
    .command('dismiss <ids...>')
    .description('set findings aside while their code lasts')
    .requiredOption('--reason <text>', 'private: never posted, or sent to a model');
  withFlags(dismiss, ledgerFlags()).action((ids, flags) =>
    load(modules.findings, ({ dismissCommand }, context) => dismissCommand(ids, flags, context)),
  );
  withFlags(
    findings.command('reopen <ids...>').description('make dismissed findings count again'),
    ledgerFlags(),
  ).action((ids, flags) => load(modules.findings, ({ reopenCommand }, context) => reopenCommand(ids, flags, context)));
}

function addSetUpCommands(root: Command, load: Load): void {
  root
    .command('init')
    .description('write a commented config')
    .option('--project-root <dir>', "where to write it (default: the repository's top level)")
    .option('--user', "write your own config, not the project's")
    .action((flags) => load(modules.init, ({ initCommand }, context) => initCommand(flags, context)));
  root
    .command('install')
    .description('install the skill for a coding agent, or a git hook')
    .option('--harness <name>', HARNESSES)
    .addOption(choice('--hook <name>', 'review every push of this repository', ['pre-push']).conflicts('harness'))
    .action(({ harness, hook }, command) => {
      if (hook) return load(modules.prePush, ({ installHookCommand }, context) => installHookCommand(context));
      if (harness === undefined) return command.error('error: pass --harness NAME or --hook pre-push');
      return load(modules.install, ({ installCommand }, context) => installCommand({ harness }, context));
    });
  root
    .command('commands')
    .description("print an agent's command file")
    .requiredOption('--harness <name>', HARNESSES)
    .option('--plugin-dir <dir>', "Magpie's flag; it has no effect")
    .action((flags) => load(modules.install, ({ commandsCommand }, context) => commandsCommand(flags, context)));
  root
    .command('mcp')
    .description('serve reviews over MCP, on stdio')
    .action(() => load(modules.mcp, ({ serveMcp }, context) => serveMcp(context)));
}

function addPersonaCommands(personas: Command, load: Load): void {
  personas
    .command('list')
    .description('list both pools')
    .addOption(listFormat())
    .action((flags) => load(modules.personas, ({ listCommand }, context) => listCommand(flags, context)));
  personas
    .command('show <id>')
    .description("print a persona's principles and sources")
    .addOption(listFormat())
    .action((id, flags) => load(modules.personas, ({ showCommand }, context) => showCommand(id, flags, context)));
  for (const [name, pool] of [
    ['promote', 'fixed'],
    ['demote', 'outside'],
  ] as const) {
    personas
      .command(`${name} <id>`)
      .description(`move a persona to the ${pool} pool`)
      .action((id) => load(modules.personas, ({ moveCommand }, context) => moveCommand(id, pool, context)));
  }
  personas
    .command('audit')
    .description('count whose findings were fixed, and whose dismissed')
    .addOption(listFormat())
    .action((flags) => load(modules.personas, ({ auditCommand }, context) => auditCommand(flags, context)));
}
