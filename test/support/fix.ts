import type { Summary } from '../../src/fix/summary.ts';
import { block } from './fixtures.ts';
import { type Call, reply, type Sandbox } from './sandbox.ts';

export const rulingOnAll = ({ brief }: Call, result: string, findings: object[] = []) =>
  reply(findings, {
    rulings: block(brief, 'OPEN FINDINGS')
      ?.split('\n')
      .map((line) => ({ id: (JSON.parse(line) as { id: string }).id, result, reason: 'I looked.' })),
  });

export const isReview = ({ brief }: Call) => brief.startsWith('You are the adversarial reviewer');

/** What `fix`, `build` or `resume` printed, and its exit code. */
export async function loop(box: Sandbox, ...args: string[]) {
  const { exitCode, stdout, stderr } = await box.cli(args);
  if (!stdout) throw new Error(stderr);
  return { ...(JSON.parse(stdout) as Summary), exitCode, stderr };
}
