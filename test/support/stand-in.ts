// Plays a reviewer CLI: takes the brief as that CLI would, and prints a reply in its envelope.
import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Program, ProgramCall, ProgramOutput } from './relay.ts';

export type Call = Omit<ProgramCall, 'input'> & { cli: string; brief: string };

/** What a stand-in does: it prints `text` as its CLI would print a reply, or else `stdout` as it is. */
export type StandInAction = ProgramOutput & { text?: string; model?: string };

const usage = { input_tokens: 100, output_tokens: 20 };

export const standIn =
  (cli: string, script: (call: Call) => StandInAction | Promise<StandInAction>): Program =>
  async ({ input, ...call }) => {
    const { args, cwd } = call;
    const fileAfter = (flag: string) => args.includes(flag) && resolve(cwd, args[args.indexOf(flag) + 1] ?? '');
    const [promptFile, answerFile] = [fileAfter('--prompt-file'), fileAfter('-o')];
    const { text, model, ...output } = await script({
      ...call,
      cli,
      brief: promptFile ? readFileSync(promptFile, 'utf8') : input,
    });
    if (text === undefined || output.stdout !== undefined) return output;
    if (cli === 'codex' && answerFile) writeFileSync(answerFile, text);
    const envelopes: Record<string, object | false | undefined> = {
      codex: { type: 'turn.completed', usage },
      claude: { result: text, usage },
      gemini: { response: text },
      grok: { text, stopReason: 'end_turn' },
      copilot: model !== undefined && { type: 'assistant.message', data: { content: text, model } },
    };
    return { ...output, stdout: envelopes[cli] ? JSON.stringify(envelopes[cli]) : text };
  };
