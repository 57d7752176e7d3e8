import { randomBytes } from 'node:crypto';
import { resolve } from 'node:path';
import type { Loop } from '../../schemas/fix-run.ts';
import { readInputFile } from '../change/input-file.ts';
import { DESCRIPTION_LIMIT } from '../change/target.ts';
import { flagLayer } from '../config/settings.ts';
import { requireRepository } from '../git/repository.ts';
import { currentBranch } from '../git/revisions.ts';
import { withSource } from '../job.ts';
import type { ReviewOptions } from '../options.ts';
import { UsageError } from '../platform/errors.ts';
import { maskSecrets } from '../platform/secrets.ts';
import { callerOf } from '../reviewers/identity.ts';
import { castRoles } from './choose-workers.ts';
import { worktreeOf } from './run-file.ts';
import { startLadder } from './state-machine.ts';
import { commitWorkInProgress, treeOf } from './worktree.ts';

export type LoopOptions = ReviewOptions & {
  /** The loop's flags, by their keys in the config. */
  fix: object;
  /** The file that describes what to build. */
  task?: string;
};

const DEFAULT_RULES = { blocking: 'high', max_rounds: 6, max_minutes: 60, max_tokens: 10_000_000 } as const;

/** Checks everything that can be checked before a model is called, and gives the run's first state. */
export function newLoop(options: LoopOptions): Promise<Loop> {
  const { target = 'branch', task: taskFile, projectRoot, tier, allowTrackerCheckout } = options;
  const kind = taskFile === undefined ? 'fix' : 'build';
  if (target !== 'branch' && target !== 'worktree') {
    throw new UsageError(
      `fix takes only your own branch or worktree, not ${target}: it has a model edit the code, and then runs it`,
    );
  }
  return withSource(
    { ...options, target: kind === 'build' ? 'range:HEAD..HEAD' : target },
    async (source, { change, settings, description }) => {
      const { env, workspace, warnings } = source;
      const repository = requireRepository(source.repository, source.repoDir);
      const self = callerOf(options.self, env);
      if (!repository.head || !change.base) throw new UsageError('there are no commits yet; make one first');
      if (kind === 'fix' && change.files.length === 0)
        throw new UsageError(`there is no change to fix${warnings.map((warning) => `; ${warning}`).join('')}`);
      if (kind === 'build' && !settings.fix.test)
        throw new UsageError('build needs --test CMD, to see the new tests fail and then pass');
      castRoles(settings, env, self, []);
      const task =
        taskFile === undefined
          ? ''
          : (await readInputFile(taskFile, repository.root, DESCRIPTION_LIMIT, '--task'))
              .replace(/\r\n?/g, '\n')
              .trim();
      if (kind === 'build' && !task) throw new UsageError(`--task ${taskFile} is empty; describe the work in it`);

      const id = randomBytes(4).toString('hex');
      const head =
        target === 'worktree'
          ? await commitWorkInProgress(repository, repository.head, workspace.folder)
          : repository.head;
      return {
        version: 1,
        id,
        started: new Date().toISOString(),
        root: repository.root,
        origin: (await currentBranch(repository)) ?? null,
        branch: `adversarial-review/${kind}-${id}`,
        worktree: worktreeOf(env, id),
        base: change.base,
        head,
        flags: flagLayer(options),
        options: {
          ...description,
          self: self ?? 'none',
          projectRoot: projectRoot && resolve(projectRoot),
          tier,
          allowTrackerCheckout,
        },
        rules: {
          ...DEFAULT_RULES,
          ...settings.fix,
        },
        task: settings.secrets === 'mask' ? await maskSecrets(task) : task,
        ladder: startLadder(kind, await treeOf(repository, head)),
        plan: '',
        paused: null,
        findings: [],
        reviewedHead: null,
        lastTest: null,
        history: [],
        guidance: [],
        authors: [],
        weakenings: [],
        notes: warnings,
        rounds: 0,
        pullRequest: null,
      };
    },
  );
}
