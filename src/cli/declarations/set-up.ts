// Declares the commands that set the tool up for a user or an agent, and their flags.
import type { Command } from 'commander';
import type { Load } from '../command.ts';
import { choice, listFormat } from '../flags.ts';

const HARNESSES = 'the agent: codex, copilot, gemini, grok, claude or cursor';

const modules = {
  init: () => import('../commands/init.ts'),
  install: () => import('../commands/install.ts'),
  mcp: () => import('../../mcp/server.ts'),
  installHook: () => import('../commands/install-hook.ts'),
  personas: () => import('../commands/personas.ts'),
};

export function addSetUpCommands(root: Command, load: Load): void {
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
    .option('--project', 'write the skill into this repository, for the whole team')
    .addOption(
      choice('--hook <name>', 'review every push of this repository', ['pre-push']).conflicts(['harness', 'project']),
    )
    .option('--remove', 'with --hook, take it out again')
    .action(({ harness, project, hook, remove }, command) => {
      if (hook)
        return load(modules.installHook, ({ installHookCommand }, context) => installHookCommand({ remove }, context));
      if (remove) return command.error('error: --remove needs --hook pre-push');
      if (project) return load(modules.install, ({ installInProject }, context) => installInProject(harness, context));
      if (harness === undefined) return command.error('error: pass --harness NAME, --project or --hook pre-push');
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

export function addPersonaCommands(personas: Command, load: Load): void {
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
