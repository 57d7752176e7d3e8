// Tells `doctor` whether the sandbox of `--prove` works on this machine, by opening it.

import { createScratchRepository } from '../git/scratch.ts';
import type { Context } from '../platform/context.ts';
import { UsageError } from '../platform/errors.ts';
import { openSandbox, type SandboxOptions } from '../sandbox/sandbox.ts';

/** `detail` names the sandbox, or else the cause and the fix. */
export type SandboxDiagnosis = { available: boolean; detail: string };

export async function diagnoseSandbox(
  options: SandboxOptions | undefined,
  context: Context,
): Promise<SandboxDiagnosis> {
  try {
    const { name } = await openSandbox(await createScratchRepository(context), { ...options }, context);
    return { available: true, detail: `${name} passed the self-test` };
  } catch (error) {
    if (error instanceof UsageError) return { available: false, detail: error.message };
    throw error;
  }
}

export const sandboxText = ({ available, detail }: SandboxDiagnosis) =>
  `--prove is ${available ? 'available' : 'not available'}: ${detail}\n`;
