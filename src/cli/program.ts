import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { changeFlags, choice, listFormat, loopFlags, names, reportFlags, reviewFlags, shard } from './flags.ts';

type Exit = number | void;
type Execute = (command: (signal: AbortSignal) => Promise<Exit>) => Promise<void>;
type Handler = (flags: never, signal: AbortSignal, args: string[]) => Promise<Exit>;
type Calls = <Name extends string>(
  load: () => Promise<Record<NoInfer<Name>, Handler>>,
  name: Name,
) => (this: Command) => Promise<void>;

const EXAMPLES = `
Examples:
  adversarial-review run --format text
  adversarial-review run --target worktree --reviewers codex,gemini --verify
  adversarial-review run --target pr:128 --panel team --post
  git diff | adversarial-review run --target diff:- --fail-on high`;

const HARNESSES = 'codex, copilot, gemini, grok or claude';

// A command's code is loaded only when it runs.
const load = {
  detect: () => import('./commands/detect.ts'),
  doctor: () => import('./commands/doctor.ts'),
  findings: () => import('./commands/findings.ts'),
  harness: () => import('./commands/install.ts'),
  init: () => import('./commands/init.ts'),
  loop: () => import('./commands/fix.ts'),
  mcp: () => import('./mcp.ts'),
  merge: () => import('./commands/merge.ts'),
  personas: () => import('./commands/personas.ts'),
  run: () => import('./commands/run.ts'),
};

/** Every command and flag. */
export function program(execute: Execute): Command {
  const root = new Command(manifest.name)
    .description(manifest.description)
    .version(manifest.version)
    .exitOverride()
    .configureOutput({ outputError: (text, write) => write(text.replace(/^error:/, `${manifest.name}:`)) })
    .addHelpText('after', EXAMPLES);
  const calls: Calls = (module, name) =>
    function () {
      return execute(async (signal) => (await module())[name](this.opts() as never, signal, this.args));
    };

  reviewCommands(root.commandsGroup('Review:'), calls);
  loopCommands(root.commandsGroup('Act on findings:'), calls);
  ledgerCommands(root.command('findings').description('list, dismiss or reopen tracked findings'), calls);
  setUpCommands(root.commandsGroup('Set up:'), calls);
  personaCommands(root.command('personas').description('manage the pools of personas'), calls);
  return root;
}

function reviewCommands(root: Command, calls: Calls) {
  const run = root.command('run').description('review a change').addHelpText('after', EXAMPLES);
  const targets = "branch (default), worktree, staged, commit:REV, range:A..B, diff:PATH, diff:-, pr:N or a PR's URL";
  changeFlags(run, targets).option('--repo <owner/name>', 'for pr:N');
  reviewFlags(run)
    .optionsGroup('Depth:')
    .option('--seed <text>', 'redraw the personas')
    .option('--scout', 'find outside personas by web search')
    .option('--track', 'carry findings over from earlier rounds')
    .option('--full', 'with --track, send the whole change again')
    .optionsGroup('Time and size:')
    .option('--shard <i/n>', 'take every nth part, from the ith', shard);
  reportFlags(run)
    .option('--dry-run', 'show who would be sent what')
    .option('--quiet', 'no progress on stderr')
    .action(calls(load.run, 'run'));

  const show = root.command('show <report>').description('render a saved report');
  reportFlags(show, 'text').action(calls(load.merge, 'show'));

  const merge = root.command('merge <files...>').description('combine reports on one change');
  reportFlags(merge).action(calls(load.merge, 'merge'));
}

function loopCommands(root: Command, calls: Calls) {
  const fix = root.command('fix').description('have a worker fix what blocks, on a new branch');
  changeFlags(loopFlags(fix), 'branch (default) or worktree').action(calls(load.loop, 'start'));

  const build = root.command('build').description('plan, test, implement and review a task');
  loopFlags(build.requiredOption('--task <file>', 'what to build')).action(calls(load.loop, 'start'));

  root
    .command('resume <id>')
    .description('continue a fix or build')
    .option('--approve', 'say yes to what it asks')
    .option('--reject', 'end it, or with --note have it try again')
    .option('--note <text>', 'guidance for the worker')
    .option('--reviewers <a,b>', 'go on with these reviewers', names)
    .addOption(listFormat())
    .option('--quiet', 'no progress on stderr')
    .action(calls(load.loop, 'resume'));
  root
    .command('status [id]')
    .description('list fix and build runs')
    .addOption(listFormat())
    .action(calls(load.loop, 'status'));
}

function ledgerCommands(findings: Command, calls: Calls) {
  findings
    .command('list')
    .description("this branch's findings")
    .addOption(listFormat())
    .action(calls(load.findings, 'list'));
  findings
    .command('dismiss <id>')
    .description('set one aside while its code lasts')
    .requiredOption('--reason <text>', 'never sent to a model')
    .action(calls(load.findings, 'dismiss'));
  findings.command('reopen <id>').description('make one count again').action(calls(load.findings, 'reopen'));
  for (const command of findings.commands) {
    command
      .option('--repo-dir <dir>', 'the repository (default: here)')
      .option('--target <pr:N>', "a pull request's ledger")
      .option('--repo <owner/name>', 'for pr:N');
  }
}

function setUpCommands(root: Command, calls: Calls) {
  root
    .command('detect')
    .description('list the reviewer CLIs that are installed')
    .option('--self <name|none>', 'the calling CLI')
    .action(calls(load.detect, 'printDetection'));
  root
    .command('doctor')
    .description('prove on your CLIs that a hostile change is safe')
    .option('--reviewers <a,b>', 'default: every installed CLI', names)
    .addOption(choice('--format <format>', 'default: text', ['json', 'text']))
    .action(calls(load.doctor, 'prove'));
  root
    .command('init')
    .description('write a commented config')
    .option('--project-root <dir>', "default: the repository's top level")
    .option('--user', "write your own config, not the project's")
    .action(calls(load.init, 'init'));
  root
    .command('install')
    .description('install the skill for a coding agent')
    .requiredOption('--harness <name>', HARNESSES)
    .action(calls(load.harness, 'install'));
  root
    .command('commands')
    .description("print an agent's command file")
    .requiredOption('--harness <name>', HARNESSES)
    .option('--plugin-dir <dir>', "Magpie's flag; it has no effect")
    .action(calls(load.harness, 'commands'));
  root.command('mcp').description('serve reviews over MCP, on stdio').action(calls(load.mcp, 'mcp'));
}

function personaCommands(personas: Command, calls: Calls) {
  personas.command('list').description('both pools').addOption(listFormat()).action(calls(load.personas, 'list'));
  personas
    .command('show <id>')
    .description("one's principles and sources")
    .addOption(listFormat())
    .action(calls(load.personas, 'show'));
  personas.command('promote <id>').description('move one to the fixed pool').action(calls(load.personas, 'promote'));
  personas.command('demote <id>').description('move one to the outside pool').action(calls(load.personas, 'demote'));
  personas
    .command('audit')
    .description('whose findings were fixed, and whose dismissed')
    .addOption(listFormat())
    .action(calls(load.personas, 'printAudit'));
}
