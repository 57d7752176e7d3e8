import { readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import type { RunSummary } from '../../src/fix/summary.ts';
import { findRepository, type Repository, requireRepository } from '../../src/git/repository.ts';
import { type Context, withContext } from '../../src/platform/context.ts';
import { type Call, reply, type StandInAction, type TestBox } from './box.ts';
import { block } from './fixtures.ts';
import { AFTER, BEFORE, BUG } from './planted-bug.ts';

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
export async function runFix(box: TestBox, ...args: string[]) {
  const { exitCode, stdout, stderr } = await box.cli(args);
  if (!stdout) throw new Error(stderr);
  return { ...(JSON.parse(stdout) as RunSummary), exitCode, stderr };
}

export const FIX = ['fix', '--worker', 'claude'];
export const FIXED = { 'users.py': `${BEFORE}# fixed\n` };
export const futile = (attempt: number) => ({ 'users.py': `${AFTER}# attempt ${attempt}\n` });

/** The reply of a reviewer that judges by this text of users.py. */
export const rulingOnCode = (call: Pick<Call, 'brief'>, code: string) =>
  code.includes(BUG.quote)
    ? rulingOnAll(call, 'still_open', [BUG])
    : rulingOnAll(call, 'fixed', [{ severity: 'medium', claim: 'Could be tidier' }]);

/** Makes the locks of a killed run look old, so that nobody waits for them to go stale. */
export function ageLocks({ home }: TestBox): void {
  for (const path of readdirSync(home, { recursive: true, encoding: 'utf8' }))
    if (path.endsWith('.json.lock')) utimesSync(join(home, path), 0, 0);
}

type Work = (attempt: number, call: Call) => Record<string, string | null> | Promise<StandInAction>;

/** Reviewers that judge by the code in the snapshot, and editors that do `work`. */
export function withScriptedAgents(box: TestBox, work: Work, clis = ['claude', 'codex']): TestBox {
  let attempts = 0;
  return box.reviewers(clis, (call) => {
    const checkout = join(call.cwd, 'checkout');
    if (isReview(call)) return rulingOnCode(call, readFileSync(join(checkout, 'users.py'), 'utf8'));
    const edits = work(++attempts, call);
    if (edits instanceof Promise) return edits;
    box.write(edits, checkout);
    return { text: JSON.stringify({ summary: `REASONING ${attempts}` }) };
  });
}

export const editors = (box: TestBox) => box.calls.filter((call) => !isReview(call));

/** The reply to a grouping call that groups the findings with these claims. For any other call it is undefined. */
export function groupingOf({ brief }: Pick<Call, 'brief'>, claims: string[]): StandInAction | undefined {
  const shown = block(brief, 'FINDINGS TO GROUP')
    ?.split('\n')
    .map((line) => JSON.parse(line) as { id: string; claim: string });
  return (
    shown && {
      text: JSON.stringify({ groups: [shown.filter(({ claim }) => claims.includes(claim)).map(({ id }) => id)] }),
    }
  );
}

export const inRepository = <T>(box: TestBox, use: (repository: Repository, context: Context) => Promise<T>) =>
  withContext({ env: box.env }, async (context) =>
    use(requireRepository(await findRepository(box.repo, context), box.repo), context),
  );
