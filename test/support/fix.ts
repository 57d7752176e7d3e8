import type { RunSummary } from '../../src/fix/summary.ts';
import { block } from './fixtures.ts';
import { type Call, reply, type Sandbox } from './sandbox.ts';

/** A reply that gives every open finding in the brief the same ruling. */
export const rulingOnAll = (
  { brief }: Pick<Call, 'brief'>,
  result: string,
  findings: object[] = [],
  reason = 'I looked.',
) =>
  reply(findings, {
    rulings: block(brief, 'OPEN FINDINGS')
      ?.split('\n')
      .map((line) => ({ id: (JSON.parse(line) as { id: string }).id, result, reason })),
  });

export const isReview = ({ brief }: Call) => brief.startsWith('You are the adversarial reviewer');

/** What `fix`, `build` or `resume` printed, and its exit code. */
export async function runFix(box: Sandbox, ...args: string[]) {
  const { exitCode, stdout, stderr } = await box.cli(args);
  if (!stdout) throw new Error(stderr);
  return { ...(JSON.parse(stdout) as RunSummary), exitCode, stderr };
}
