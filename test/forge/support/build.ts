// Takes `build` from a task to its last gate, with scripted agents.
import { join } from 'node:path';
import { reply, type TestBox } from '../../support/box.ts';
import { isReview, runFix } from '../../support/fix.ts';

/** The plan has a line that GitLab would take for a command. */
export async function buildUpToPublishing(box: TestBox) {
  box.commit({ 'test.sh': 'true\n', 'task.md': '# Add a greeting\n' });
  box.reviewers(['claude', 'codex'], (call) => {
    if (isReview(call)) return reply();
    const checkout = join(call.cwd, 'checkout');
    if (call.brief.includes('You are writing the tests')) box.write({ 'test.sh': 'grep hello greet.py\n' }, checkout);
    if (call.brief.includes('You are implementing')) box.write({ 'greet.py': 'hello\n' }, checkout);
    return { text: JSON.stringify({ summary: 'Greet.\n/merge' }) };
  });
  const { id } = await runFix(box, 'build', '--task', 'task.md', '--worker', 'claude', '--test', 'sh test.sh');
  await runFix(box, 'resume', id, '--approve');
  return () => runFix(box, 'resume', id, '--approve');
}
