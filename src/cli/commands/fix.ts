// The commands of the fix loop: `fix`, `build`, `resume` and `status`.

import type { FixRun } from '../../../schemas/fix-run.ts';
import { FIX_SETTINGS } from '../../../schemas/options.ts';
import { pickAsSnakeCase } from '../../config/options.ts';
import { createRun } from '../../fix/create-run.ts';
import { type GateDecision, resumeRun, startRun } from '../../fix/drive.ts';
import { isMerged } from '../../fix/merged.ts';
import { listRunIds, loadRun } from '../../fix/run-file.ts';
import { readRunFindings } from '../../fix/run-findings.ts';
import type { FixContext } from '../../fix/step.ts';
import { runSummaryText, summariseRun } from '../../fix/summary.ts';
import { withContext } from '../../platform/context.ts';
import { messageOf, UsageError } from '../../platform/errors.ts';
import { byText } from '../../platform/lists.ts';
import { table } from '../../platform/terminal.ts';
import { askAtGate } from '../ask-at-gate.ts';
import { type CommandContext, EXIT } from '../command.ts';
import { type FlagsOn, parseNames } from '../option-flags.ts';
import { createProgress } from '../progress.ts';
import type { ListFlags } from '../terminal.ts';

type SummaryFlags = ListFlags & { quiet?: boolean };

/** `fix`, and with `--task`, `build`. */
export async function startCommand(
  flags: FlagsOn<'loop' | 'change' | 'review'> & SummaryFlags & { task?: string; only?: string[] },
  context: CommandContext,
) {
  const fix = pickAsSnakeCase(flags, FIX_SETTINGS);
  // `--sandbox` is `fix.sandbox`, and not the config key `sandbox`.
  const { sandbox: _sandbox, ...options } = flags;
  const run = await withContext(context, (own) => createRun({ ...options, fix }, own));
  return followRun((fixContext) => startRun(run, fixContext), flags, context);
}

type ResumeFlags = SummaryFlags & { approve?: boolean; reject?: boolean; note?: string; reviewers?: string };

export function resumeCommand(id: string, flags: ResumeFlags, context: CommandContext): Promise<number> {
  const { approve, reject, note, reviewers } = flags;
  if (approve && reject) throw new UsageError('pass --approve or --reject, not both');
  const verdict = approve ? 'approve' : reject ? 'reject' : undefined;
  const decision: GateDecision = { verdict, note, reviewers: parseNames(reviewers) };
  return followRun((fixContext) => resumeRun(id, decision, fixContext), flags, context);
}

/** Shows a run's progress, asks at its gates if there is a terminal, and prints where it stopped. */
async function followRun(
  begin: (context: FixContext) => Promise<FixRun>,
  flags: SummaryFlags,
  context: CommandContext,
) {
  const { terminal } = context;
  const { onEvent, say, end } = await createProgress(context, flags.quiet);
  const fixContext = { ...context, onEvent, say };
  let run = await begin(fixContext).finally(end);
  for (;;) {
    const decision = await askAtGate(await summarise(run, context), context);
    if (!decision) break;
    run = await resumeRun(run.id, { ...decision, shown: run.ladder }, fixContext).finally(end);
  }

  const summary = await summarise(run, context);
  await terminal.printListing(flags, summary, runSummaryText(summary));
  if (summary.next.length === 0) return 0;
  terminal.say(`stopped for you: ${summary.question}`);
  for (const command of summary.next) terminal.say(`continue with: ${command}`);
  return EXIT.needsPerson;
}

const summarise = async (run: FixRun, context: CommandContext) =>
  summariseRun(run, await readRunFindings(run, context), await isMerged(run, context));

export async function statusCommand(id: string | undefined, flags: ListFlags, context: CommandContext) {
  const { env, terminal } = context;
  if (id !== undefined) {
    const summary = await summarise(await loadRun(env, id), context);
    const text = runSummaryText(summary) + summary.next.map((command) => `  ${command}\n`).join('');
    return terminal.printListing(flags, summary, text);
  }
  // One damaged run does not hide the others.
  const load = (one: string) =>
    loadRun(env, one)
      .then((run) => summarise(run, context))
      .catch((error: unknown) => terminal.say(messageOf(error)));
  const runs = (await Promise.all((await listRunIds(env)).map(load)))
    .filter((run) => run !== undefined)
    .sort((a, b) => byText(b.started, a.started));
  const rows = runs.map((run) => [
    run.id,
    run.kind,
    run.status,
    run.gate ?? run.step,
    run.started.slice(0, 16),
    run.repository,
  ]);
  const text =
    rows.length > 0
      ? table([['id', 'kind', 'status', 'at', 'started', 'repository'], ...rows])
      : 'There are no runs.\n';
  return terminal.printListing(flags, { runs }, text);
}
