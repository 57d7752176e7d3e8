// The `detect` command: prints which reviewer CLIs are installed and logged in.

import { detectBackends } from '../../reviewers/detect.ts';
import { detectionText } from '../../reviewers/detection-text.ts';
import type { CommandContext } from '../command.ts';
import type { ListFlags } from '../terminal.ts';

export async function detectCommand(
  { self, format = 'json' }: ListFlags & { self?: string },
  context: CommandContext,
): Promise<void> {
  const detection = await detectBackends(self, context);
  await context.terminal.printListing({ format }, detection, detectionText(detection));
}
