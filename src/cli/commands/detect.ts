// The `detect` command: prints which reviewer CLIs are installed and logged in.

import { toJson } from '../../platform/terminal.ts';
import { detectBackends } from '../../reviewers/detect.ts';
import type { CommandContext } from '../command.ts';

export async function detectCommand({ self }: { self?: string }, context: CommandContext): Promise<void> {
  await context.terminal.print(toJson(await detectBackends(self, context)));
}
