import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, vi } from 'vitest';
import type { Report } from '../../schemas/report.ts';
import type { ReviewSummary } from '../../schemas/saved-review.ts';
import { reply, TestBox } from '../support/box.ts';
import { ageLocks, isReview, rulingOnAll, runFix } from '../support/fix.ts';
import { BUG, processesIn, test } from '../support/fixtures.ts';
import { seeded } from '../support/seeded.ts';

const LONG = { timeout: 1_800_000 };
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGKILL'] as const;
const CAPPED = { env: { NODE_OPTIONS: '--max-old-space-size=200' } };

/** Every review that `history` lists as finished has to open, with the same verdict. */
async function savedVerdicts(box: TestBox) {
  const { stdout, stderr } = await box.cli(['history']);
  expect(stderr).toBe('');
  const { reviews } = JSON.parse(stdout) as { reviews: ReviewSummary[] };
  for (const { id, verdict } of reviews.filter((review) => review.verdict))
    expect(await box.report(['show', id, '--format', 'json'])).toMatchObject({ verdict });
  return reviews.map(({ verdict }) => verdict);
}

test('many runs at once, while the user commits, each see one consistent change', LONG, async ({ buggy }) => {
  buggy.reviewers(['codex'], () => reply([BUG]));
  const runs = Promise.all(
    Array.from({ length: Math.min(20, seeded(3).numRuns) }, () => buggy.spawn(['run', '--track', '--full'], CAPPED)),
  );
  for (let commit = 0; commit < 10; commit++) {
    buggy.commit({ [`f${commit}.py`]: 'x\n' });
    await sleep(100);
  }
  for (const { stdout } of await runs) {
    const { verdict, gaps, files, change } = JSON.parse(stdout) as Report;
    expect([verdict, gaps, files.join('\n')]).toEqual([
      'request_changes',
      [],
      buggy.git('diff', '--name-only', 'main', change?.head ?? ''),
    ]);
  }
  expect(JSON.parse((await buggy.cli(['findings', 'list'])).stdout)).toMatchObject({ findings: { length: 1 } });
  expect(await savedVerdicts(buggy)).toEqual((await runs).map(() => 'request_changes'));
  expect(readdirSync(buggy.temp)).toEqual([]);
});

test('a signal at any moment leaves no process, temp folder, or damaged ledger or history', LONG, async ({ buggy }) => {
  buggy.reviewers(['codex', 'claude'], () => reply([BUG]));
  const began = Date.now();
  await buggy.spawn(['run', '--track']);
  const span = Date.now() - began;
  const moments = fc
    .sample(fc.noBias(fc.nat(100)), seeded(SIGNALS.length))
    .map((percent, index) => [SIGNALS[index % SIGNALS.length], percent] as const);

  for (const [index, [signal, percent]] of moments.entries()) {
    buggy.commit({ count: `${index}\n` });
    const running = buggy.spawn(['run', '--track'], CAPPED);
    await sleep((span * percent) / 100);
    running.kill(signal);
    const { stdout, stderr } = await running;
    ageLocks(buggy);
    expect(stderr).not.toMatch(/\n\s+at |a bug|damaged/);
    if (stdout && signal !== 'SIGKILL') expect(JSON.parse(stdout)).toHaveProperty('verdict');
    // After SIGKILL the folder may stay until the next run.
    if (signal === 'SIGKILL') await buggy.run('--base', 'HEAD');
    await expect.poll(() => [...processesIn(buggy), ...readdirSync(buggy.temp)], { timeout: 10_000 }).toEqual([]);
  }
  expect(await buggy.run('--track')).toMatchObject({ findings: [{ state: 'open' }], warnings: [] });
  expect((await savedVerdicts(buggy))[0]).toBe('request_changes');
});

test('a fix that is killed at any moment resumes to exactly one commit', LONG, async ({ buggy }) => {
  buggy.reviewers(['codex', 'claude'], (call) => {
    if (isReview(call)) return call.brief.includes('# fixed') ? rulingOnAll(call, 'fixed') : reply([BUG]);
    buggy.write({ 'checkout/users.py': '# fixed\n' }, call.cwd);
    return { text: 'done' };
  });
  const fix = ['fix', '--worker', 'claude', '--test', 'true'];
  // Each step prints a line, so a moment is a number of lines and a delay after the last of them.
  const moments = fc.sample(fc.noBias(fc.tuple(fc.integer({ min: 1, max: 10 }), fc.nat(200))), seeded(1));

  for (const [lineCount, delay] of moments) {
    const running = buggy.spawn(fix);
    let printed = '';
    running.stderr.on('data', (text) => (printed += text));
    await vi.waitFor(() => expect(printed.split('\n').length).toBeGreaterThan(lineCount), {
      timeout: 60_000,
      interval: 5,
    });
    // A run can be resumed from the moment that it shows its id, which is its first line.
    const id = /run (\w+),/.exec(printed)?.[1] ?? '';
    await sleep(delay);
    running.kill('SIGKILL');
    await running;
    const { status, branch, question } = await runFix(buggy, 'resume', id);
    expect([status, question, buggy.git('rev-list', '--count', `HEAD..${branch}`)]).toEqual(['done', null, '1']);
  }
});
