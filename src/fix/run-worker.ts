import * as z from 'zod';
import { textAt } from '../../backends/json.ts';
import type { FileChange, Source } from '../change/change.ts';
import { diffTrees } from '../change/parse-diff.ts';
import { objectsWith } from '../findings/read-reply.ts';
import type { Intake } from '../intake.ts';
import { withSource } from '../job.ts';
import { ABOUT_THE_TREE, compose, type Material } from '../plan/briefs/compose.ts';
import { bytesOf, fileBytes, nextPiece, prefixWithin, START } from '../plan/diff-text.ts';
import { unique } from '../platform/lists.ts';
import { KB } from '../platform/read-text.ts';
import { maskSecrets } from '../platform/secrets.ts';
import { clip } from '../platform/text.ts';
import { callerOf } from '../reviewers/identity.ts';
import { withVenue } from '../reviewers/process-runner.ts';
import { maskChange } from '../workspace/masking.ts';
import { takeSnapshot } from '../workspace/snapshot.ts';
import { castRoles } from './choose-workers.ts';
import { harvest } from './collect-edits.ts';
import type { StepResult } from './state-machine.ts';
import { type Context, Pause, reviewOptions, tokensOf } from './step.ts';
import { weakenings } from './weakened-tests.ts';
import { commitEdits, treeOf, worktreeGit } from './worktree.ts';

export type Assignment = {
  role: 'worker' | 'rescuer';
  instructions: string;
  material: Material[];
  /** The subject of its commit. Without one, the worker may only read. */
  commit?: string;
  /** What its reply is to hold. */
  summary: string;
};

const EDITING = `Make the edits in place, and no more than the job needs. Do not delete, skip or weaken a test. You cannot run the tests here; they are run after you. Edits to the files with that suffix, and to files that hold a masked secret, are thrown away.`;

/** Has a worker carry out an assignment in a private copy of the branch, and commits what it edited. */
export function assign(context: Context, assignment: Assignment): Promise<StepResult & { summary: string }> {
  const { loop, env, signal, onEvent } = context;
  return withSource(
    reviewOptions(context),
    async (source, taken) => {
      const { workspace, warnings } = source;
      const { change, settings } = taken;
      const worker = castRoles(settings, env, callerOf(loop.options.self, env), loop.authors)[assignment.role];
      const snapshot = await takeSnapshot(workspace, change);
      const masking = settings.secrets === 'mask';
      const { lists, paths: masked } = masking
        ? await maskChange(snapshot, [change.files], warnings)
        : { lists: [change.files], paths: new Set<string>() };

      const budget = settings.brief_kb * KB;
      const material = [
        ...assignment.material,
        { name: 'CHANGE SO FAR', text: diffWithin(lists[0] ?? [], budget / 3) },
      ].filter(({ text }) => text);
      for (const block of material)
        block.text = prefixWithin(masking ? await maskSecrets(block.text) : block.text, budget / 3);
      const schema = z.strictObject({ summary: z.string().describe(assignment.summary) });
      const guidance = loop.guidance.map((note) => `The person in charge adds: ${note}`);
      const instructions = [
        assignment.instructions,
        ABOUT_THE_TREE,
        assignment.commit ? EDITING : 'Change nothing.',
        ...guidance,
      ];
      // What counts is the edit, so any reply will do.
      const read = (text: string) => ({ value: textAt(objectsWith('summary', text).at(-1), 'summary') ?? text });
      const seat = {
        reviewer: worker,
        label: assignment.role,
        brief: compose({ instructions, material, schema }),
        schema,
        read,
      };

      const access = assignment.commit ? 'edit' : 'read';
      const [answer] = await withVenue(
        { workspace, access, env, settings, strict: false, warnings, signal, emit: onEvent },
        async (venue) => {
          await venue.admit([worker]);
          return venue.ask([seat], { until: ({ timeoutMs }) => performance.now() + timeoutMs });
        },
      );
      signal?.throwIfAborted();
      if (answer?.status !== 'ok') throw new Pause(`the ${assignment.role}, ${worker.name}, failed: ${answer?.reason}`);

      const result = { summary: clip(answer.values.at(-1) ?? '', 20_000), tokens: tokensOf(answer.usage) };
      loop.authors = unique([...loop.authors, answer.vendor]);
      loop.notes.push(...warnings);
      if (!assignment.commit) return result;
      const { edits, refusals } = await harvest({
        snapshot,
        checkout: workspace.checkout,
        masked,
        git: worktreeGit(context),
      });
      loop.notes.push(...refusals);
      const message = `${assignment.commit}\n\nWritten by ${worker.name} as ${assignment.role} in adversarial-review run ${loop.id}.`;
      const head = await commitEdits(context.repository, loop.head, edits, message, workspace.folder);
      return { ...result, ...(await moveHead(context, head, source, taken)) };
    },
    LONG_STEP,
  );
}

// git is called again after the worker has had its time.
const LONG_STEP = { unhurried: true };

async function moveHead(
  { loop, repository }: Context,
  head: string,
  { workspace }: Source,
  { sort }: Intake,
): Promise<StepResult> {
  const signs = weakenings(sort(await diffTrees(workspace, loop.head, head)));
  loop.weakenings.push(...signs);
  loop.head = head;
  return { tree: await treeOf(repository, head), concerns: signs.length > 0 ? ['weakened_tests'] : [] };
}

function diffWithin(files: FileChange[], room: number): string {
  let [text, left] = ['', room];
  for (const file of files) {
    if (fileBytes(file) > left) continue;
    const piece = nextPiece(file, START, Infinity).text;
    text += piece;
    left -= bytesOf(piece);
  }
  return text;
}
