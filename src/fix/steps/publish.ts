// The last step of `build`: pushes the branch and opens a draft pull request. Taking it twice changes nothing.

import { withoutHookVariables } from '../../git/git.ts';
import { deadline, MINUTE } from '../../platform/deadline.ts';
import { runTool } from '../../platform/run-tool.ts';
import { maskSecrets } from '../../platform/secrets.ts';
import { clip, firstLine, oneLine } from '../../platform/text.ts';
import { disarm } from '../../post/disarm.ts';
import { fenced } from '../../report/formats/markdown.ts';
import { Pause, type Step } from '../step.ts';

export const publish: Step = async (run, _repository, given) => {
  const env = { ...withoutHookVariables(given.env), GIT_TERMINAL_PROMPT: '0' };
  const context = { ...given, env, signal: deadline(5 * MINUTE, given.signal) };
  // This goes around our git wrapper, which turns hooks off, so that the user's pre-push hook runs.
  const pushed = await runTool('git', ['push', '--set-upstream', 'origin', run.branch], {
    ...context,
    cwd: run.worktree,
  });
  if (pushed.exit !== 0) throw new Pause(`cannot push: ${clip(oneLine(pushed.stderr), 400)}`);

  const task = maskSecrets(run.task);
  const draft = {
    cwd: run.worktree,
    branch: run.branch,
    base: run.origin ?? undefined,
    title: clip(firstLine(task).replace(/^#+\s*/, ''), 100),
    body: disarm(
      `Written by a model with adversarial-review.\n\n## Task\n\n${fenced(clip(task, 20_000))}\n\n## Plan\n\n${fenced(maskSecrets(run.plan))}`,
    ),
  };
  const { openDraft } = await import('../../forge/open.ts');
  return { changes: { pullRequest: await openDraft(draft, context) } };
};
