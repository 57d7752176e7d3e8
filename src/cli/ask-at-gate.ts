// Asks the person at the terminal what to do when a `fix` or `build` run stops at a gate.

import { once } from 'node:events';
import { createInterface } from 'node:readline/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { GateDecision } from '../fix/drive.ts';
import { type RunSummary, runSummaryText } from '../fix/summary.ts';
import type { CommandContext } from './command.ts';

/** Returns undefined if the run is not at a gate, there is no terminal, or the person wants to decide later. */
export async function askAtGate(
  summary: RunSummary,
  { terminal, signal }: CommandContext,
): Promise<GateDecision | undefined> {
  const { stdin, stderr } = terminal.host;
  if (!summary.gate || !stdin.isTTY || !stderr.isTTY) return undefined;
  terminal.printError(`\n${runSummaryText(summary)}`);
  // With `terminal: true`, readline would swallow Ctrl-C.
  const input = createInterface({ input: stdin, output: stderr, terminal: false });
  const closed = once(input, 'close').then(() => '');
  const ask = async (prompt: string) => (await Promise.race([input.question(prompt, { signal }), closed])).trim();
  try {
    // Lines that were typed earlier arrive now and are dropped, so that none answers a question unseen.
    await sleep(100);
    const answer = (await ask('[y]es, [n]o, [t]ry again with a note, or Enter to decide later: '))
      .charAt(0)
      .toLowerCase();
    if (answer === 'y') return { verdict: 'approve' };
    const note = answer === 't' ? await ask('Note for the worker: ') : undefined;
    return answer === 'n' || note ? { verdict: 'reject', note } : undefined;
  } finally {
    input.close();
  }
}
