// Creates a new `fix` or `build` run from its flags, after checking all that can be checked before a model is called.

import { randomBytes } from 'node:crypto';
import { join, resolve } from 'node:path';
import { defaultsOf } from '../../schemas/config.ts';
import type { FixRun } from '../../schemas/fix-run.ts';
import { FIX_SETTINGS } from '../../schemas/options.ts';
import { DESCRIPTION_LIMIT } from '../change/description.ts';
import { readInputFile } from '../change/input-file.ts';
import { optionsToConfig } from '../config/options.ts';
import { isReproduced } from '../findings/to-finding.ts';
import { type Repository, requireRepository } from '../git/repository.ts';
import { treeOf } from '../git/revisions.ts';
import { openLedger } from '../history/ledger-file.ts';
import type { Context } from '../platform/context.ts';
import { type Env, stateFolder } from '../platform/env.ts';
import { UsageError } from '../platform/errors.ts';
import { maskSecrets } from '../platform/secrets.ts';
import { describeWarnings } from '../report/warnings.ts';
import { loadRequest, type ReviewOptions } from '../request.ts';
import { chooseWorkers } from './choose-workers.ts';
import { commitWorkingTree } from './commit.ts';
import { startingPoint, withStartingFindings } from './run-findings.ts';
import { openFixSandbox } from './sandboxed.ts';
import { initialState } from './state-machine.ts';

type FixOptions = ReviewOptions & {
  /** The loop's own flags, by their keys under `fix` in the config. */
  fix: object;
  /** The file that describes what to build. With it, the run is a `build`. */
  task?: string;
  /** The ids, or the starts of the ids, of the only findings to fix. */
  only?: string[];
};

export async function createRun(options: FixOptions, context: Context): Promise<FixRun> {
  const { target = 'branch', task: taskFile, projectRoot, tier, allowTrackerCheckout } = options;
  const kind = taskFile === undefined ? 'fix' : 'build';
  if (target !== 'branch' && target !== 'worktree') {
    throw new UsageError(
      `fix takes only your own branch or worktree, not ${target}: it has a model edit the code, and then runs it`,
    );
  }
  const request = await loadRequest({ ...options, target: kind === 'build' ? 'range:HEAD..HEAD' : target }, context);
  const { change, settings, authors } = request;
  const repository = requireRepository(change.repository, change.folder);
  const notes = describeWarnings(change.warnings);
  if (!repository.head || !change.base) throw new UsageError('there are no commits yet; make one first');
  if (kind === 'fix' && change.files.length === 0)
    throw new UsageError(['there is no change to fix; check out the branch that has it', ...notes].join('; '));
  if (kind === 'build' && !settings.fix.test) {
    throw new UsageError('build needs --test CMD, to see the new tests fail and then pass');
  }
  chooseWorkers(request, [], context.env);
  const task = taskFile === undefined ? '' : await readTask(taskFile, repository, context.env);

  const id = randomBytes(4).toString('hex');
  const head =
    target === 'worktree'
      ? await commitWorkingTree(repository, repository.head, change.scratch.folder)
      : repository.head;
  const rules = { ...defaultsOf(FIX_SETTINGS), ...settings.fix };
  const file = await openLedger(context.env, change);
  const known = startingPoint(await file.read(), file.subject, change.digest, rules.blocking, options.only);
  const starting = kind === 'fix' ? known.starting : [];
  if (settings.fix.sandbox || settings.prove || starting.some(({ finding }) => isReproduced(finding)))
    await openFixSandbox(repository, context);
  const run: FixRun = {
    version: 2,
    id,
    started: new Date().toISOString(),
    root: repository.root,
    origin: file.branch,
    branch: `adversarial-review/${kind}-${id}`,
    worktree: join(stateFolder(context.env), 'worktrees', id),
    base: change.base,
    head,
    flags: optionsToConfig(options),
    options: {
      title: change.description.title,
      body: change.description.body,
      focus: options.focus,
      self: authors.caller ?? 'none',
      projectRoot: projectRoot && resolve(projectRoot),
      tier,
      allowTrackerCheckout,
    },
    rules,
    task: settings.secrets === 'mask' ? maskSecrets(task) : task,
    ladder: initialState(kind, await treeOf(repository, head)),
    plan: '',
    paused: null,
    only: known.only,
    fromUncommitted: head !== repository.head,
    reviewedHead: kind === 'fix' && known.isReviewed ? head : null,
    lastTest: null,
    history: [],
    guidance: [],
    authors: [],
    weakenings: [],
    notes,
    rounds: 0,
    pullRequest: null,
  };
  if (kind === 'fix') await file.update((stored) => withStartingFindings(stored, run, starting));
  return run;
}

async function readTask(path: string, { root }: Repository, env: Env): Promise<string> {
  const text = await readInputFile({ path, label: '--task', limit: DESCRIPTION_LIMIT }, root, env);
  if (!text.trim()) throw new UsageError(`--task ${path} is empty; describe the work in it`);
  return text.replace(/\r\n?/g, '\n').trim();
}
