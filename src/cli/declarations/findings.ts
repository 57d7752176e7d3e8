// Declares the `findings` commands, and their flags.
import type { Command } from 'commander';
import type { Load } from '../command.ts';
import { ledgerFlags, listFormat, modelFlags, textFormat, withFlags } from '../flags.ts';

const modules = {
  finding: () => import('../commands/finding.ts'),
  findings: () => import('../commands/findings.ts'),
  triage: () => import('../commands/triage.ts'),
};

export function addFindingsCommands(findings: Command, load: Load): void {
  const list = findings.command('list').description("list this branch's findings").addOption(listFormat());
  withFlags(list, ledgerFlags()).action((flags) =>
    load(modules.findings, ({ listCommand }, context) => listCommand(flags, context)),
  );

  const triage = findings.command('triage').description('go through the open findings one at a time, on a terminal');
  withFlags(triage, modelFlags(), ledgerFlags()).action((flags) =>
    load(modules.triage, ({ triageCommand }, context) => triageCommand(flags, context)),
  );

  const show = findings.command('show <id>').description('print one finding whole').addOption(textFormat());
  withFlags(show, ledgerFlags()).action((id, flags) =>
    load(modules.finding, ({ showFindingCommand }, context) => showFindingCommand(id, flags, context)),
  );

  const ask = findings
    .command('ask <id> <question>')
    .description('ask a reviewer about a finding')
    .addOption(textFormat());
  withFlags(ask, modelFlags(), ledgerFlags()).action((id, question, flags) =>
    load(modules.finding, ({ askCommand }, context) => askCommand(id, question, flags, context)),
  );

  const prove = findings
    .command('prove <ids...>')
    .description('have a test written for findings, and run it in a sandbox')
    .option('--keep', 'write a test that reproduces its finding to the working tree')
    .addOption(textFormat());
  withFlags(prove, modelFlags(), ledgerFlags()).action((ids, flags) =>
    load(modules.finding, ({ proveCommand }, context) => proveCommand(ids, flags, context)),
  );

  const apply = findings
    .command('apply <ids...>')
    .description('make the suggested edits in the working tree')
    .option('--dry-run', 'only print the diff');
  withFlags(apply, ledgerFlags()).action((ids, flags) =>
    load(modules.finding, ({ applyCommand }, context) => applyCommand(ids, flags, context)),
  );

  const dismiss = findings
    .command('dismiss <ids...>')
    .description('set findings aside while their code lasts')
    .requiredOption('--reason <text>', 'required; never sent to a model, and private without --share')
    .option('--share', 'dismiss it on the pull request, for everyone, with the reason in public');
  withFlags(dismiss, ledgerFlags()).action((ids, flags) =>
    load(modules.findings, ({ dismissCommand }, context) => dismissCommand(ids, flags, context)),
  );
  withFlags(
    findings
      .command('reopen <ids...>')
      .description('make dismissed findings count again')
      .option('--share', 'reopen it on the pull request, for everyone'),
    ledgerFlags(),
  ).action((ids, flags) => load(modules.findings, ({ reopenCommand }, context) => reopenCommand(ids, flags, context)));
}
