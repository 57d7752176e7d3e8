import { createInterface } from 'node:readline/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { configSchema } from '../../../schemas/config.ts';
import type { Loop } from '../../../schemas/fix-run.ts';
import { snakeKeys } from '../../config/settings.ts';
import { newLoop } from '../../fix/create-run.ts';
import { resumeLoop, startLoop, type Word } from '../../fix/drive.ts';
import { loadLoop, loopIds } from '../../fix/run-file.ts';
import type { Driver } from '../../fix/step.ts';
import { type Summary, summaryOf, summaryText } from '../../fix/summary.ts';
import { messageOf, UsageError } from '../../platform/errors.ts';
import { byText } from '../../platform/lists.ts';
import { table } from '../../platform/terminal.ts';
import { EXIT, type ListFlags, printEither, say } from '../io.ts';
import { progressFor } from '../progress.ts';
import { optionsOf, type ReviewFlags } from './run.ts';

type OutputFlags = ListFlags & { quiet?: boolean };

/** `fix`, and with `--task`, `build`. */
export async function start(
  flags: ReviewFlags & OutputFlags & { task?: string },
  signal: AbortSignal,
): Promise<number> {
  const fix = snakeKeys(flags, configSchema.shape.fix.unwrap().shape);
  const loop = await newLoop({ ...optionsOf(flags), task: flags.task, fix, signal });
  return follow(flags, signal, (driver) => startLoop(loop, driver));
}

type ResumeFlags = OutputFlags & { approve?: boolean; reject?: boolean; note?: string; reviewers?: string[] | '' };

export function resume(flags: ResumeFlags, signal: AbortSignal, [id = '']: string[]): Promise<number> {
  const { approve, reject, note, reviewers } = flags;
  if (approve && reject) throw new UsageError('pass --approve or --reject, not both');
  const verdict = approve ? 'approve' : reject ? 'reject' : undefined;
  return follow(flags, signal, (driver) =>
    resumeLoop(id, { verdict, note, reviewers: reviewers || undefined }, driver),
  );
}

/** Drives a run. At a gate it asks, if there is a terminal to ask on. */
async function follow(
  flags: OutputFlags,
  signal: AbortSignal,
  begin: (driver: Driver) => Promise<Loop>,
): Promise<number> {
  const progress = await progressFor(flags.quiet);
  const driver = { env: process.env, signal, ...progress };
  let loop = await begin(driver).finally(() => progress.end());
  for (let word = await ask(summaryOf(loop), signal); word; word = await ask(summaryOf(loop), signal)) {
    loop = await resumeLoop(loop.id, { ...word, about: loop }, driver).finally(() => progress.end());
  }

  const summary = summaryOf(loop);
  await printEither(flags, summary, summaryText(summary));
  if (summary.next.length === 0) return 0;
  for (const line of [
    `stopped for you: ${summary.question}`,
    ...summary.next.map((command) => `continue with: ${command}`),
  ])
    say(line);
  return EXIT.needsPerson;
}

async function ask(summary: Summary, signal: AbortSignal): Promise<Word | undefined> {
  if (!summary.gate || !process.stdin.isTTY || !process.stderr.isTTY) return undefined;
  process.stderr.write(`\n${summaryText(summary)}`);
  // Without `terminal`, Ctrl-C stays a signal.
  const input = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
  const closed = new Promise<string>((resolve) => input.once('close', () => resolve('')));
  const line = async (prompt: string) => (await Promise.race([input.question(prompt, { signal }), closed])).trim();
  try {
    // Lines typed ahead are dropped, so that none answers a question unseen.
    await sleep(100);
    const answer = (await line('[y]es, [n]o, [t]ry again with a note, or Enter to decide later: '))
      .charAt(0)
      .toLowerCase();
    const note = answer === 't' ? await line('Note for the worker: ') : undefined;
    if (answer === 'y') return { verdict: 'approve' };
    return answer === 'n' || note ? { verdict: 'reject', note } : undefined;
  } finally {
    input.close();
  }
}

export async function status(flags: ListFlags, _signal: AbortSignal, [id]: string[]): Promise<void> {
  if (id !== undefined) {
    const summary = summaryOf(await loadLoop(process.env, id));
    return printEither(flags, summary, summaryText(summary) + summary.next.map((command) => `  ${command}\n`).join(''));
  }
  // One damaged run does not hide the others.
  const load = (one: string) => loadLoop(process.env, one).then(summaryOf, (error: unknown) => say(messageOf(error)));
  const runs = (await Promise.all((await loopIds(process.env)).map(load)))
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
  return printEither(
    flags,
    { runs },
    rows.length > 0
      ? table([['id', 'kind', 'status', 'at', 'started', 'repository'], ...rows])
      : 'There are no runs.\n',
  );
}
