import { option } from '../../../backends/json.ts';
import { gh, ghFailure } from '../../forge/github/gh.ts';
import { outsideHooks, runTool } from '../../git/git.ts';
import { deadline, MINUTE } from '../../platform/deadline.ts';
import { maskSecrets } from '../../platform/secrets.ts';
import { clip, firstLine, oneLine } from '../../platform/text.ts';
import { fenced } from '../../report/formats/markdown.ts';
import { type Context, Pause } from '../step.ts';

/** Pushes the branch and opens a draft pull request. Doing it again changes nothing. */
export async function publish({ loop, env, signal }: Context): Promise<void> {
  const place = {
    cwd: loop.worktree,
    env: { ...outsideHooks(env), GIT_TERMINAL_PROMPT: '0' },
    signal: deadline(5 * MINUTE, signal),
  };
  // Plain git, so that the user's pre-push hook has its say.
  const pushed = await runTool('git', ['push', '--set-upstream', 'origin', loop.branch], place);
  if (pushed.exit !== 0) throw new Pause(`cannot push: ${clip(oneLine(pushed.stderr), 400)}`);

  const [task, plan] = await Promise.all([maskSecrets(loop.task), maskSecrets(loop.plan)]);
  const title = clip(firstLine(task).replace(/^#+\s*/, ''), 100);
  const input = `Written by a model with adversarial-review.\n\n## Task\n\n${fenced(clip(task, 20_000))}\n\n## Plan\n\n${fenced(plan)}\n`;
  const args = [
    'pr',
    'create',
    '--draft',
    '--head',
    loop.branch,
    ...option('--base', loop.origin ?? undefined),
    `--title=${title}`,
    '--body-file',
    '-',
  ];
  const created = await gh(args, { ...place, input });
  if (created.exit !== 0 && !created.stderr.includes('already exists'))
    throw new Pause(ghFailure('open the pull request', created).message);
  loop.pullRequest = /https?:\S+/.exec(created.stdout.toString() + created.stderr)?.[0] ?? null;
}
