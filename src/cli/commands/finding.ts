// The `findings` commands that work from a saved review: show, ask and apply.

import {
  describeFinding,
  findFindings,
  questionsAbout,
  type StoredFinding,
  withSuggestion,
} from '../../follow-up/find.ts';
import type { ReopenedReview } from '../../follow-up/reviewed-code.ts';
import type { OpenedSubject, SubjectFlags } from '../../history/open-subject.ts';
import { quoteForShell } from '../../platform/args.ts';
import { UsageError } from '../../platform/errors.ts';
import { screenOf, toJson } from '../../platform/terminal.ts';
import { printable } from '../../platform/text.ts';
import { notesText } from '../../report/formats/text.ts';
import { NOTE } from '../../report/verdict.ts';
import type { CommandContext } from '../command.ts';
import { commandsNote, questionNotes, storedFindingText } from '../finding-text.ts';
import { createProgress } from '../progress.ts';
import { openFindings } from '../saved.ts';
import type { ListFlags } from '../terminal.ts';

export type ModelFlags = {
  reviewer?: string;
  models?: Record<string, string>;
  timeoutMinutes?: number;
  quiet?: boolean;
};

export async function showFindingCommand(id: string, flags: SubjectFlags & ListFlags, context: CommandContext) {
  const { env, terminal } = context;
  for (const stored of await findFindings([id], await openFindings(flags, context), env)) {
    const questions = await questionsAbout(stored);
    const place = Object.entries({ '--repo-dir': flags.repoDir, '--target': flags.target, '--repo': flags.repo })
      .map(([flag, value]) => (value === undefined ? '' : ` ${flag} ${quoteForShell(value)}`))
      .join('');
    await terminal.print(
      flags.format === 'json'
        ? toJson({ ...describeFinding(stored), questions, note: NOTE })
        : storedFindingText(stored, questions, screenOf(env, terminal.host.stdout), [commandsNote(stored, place)]),
    );
  }
}

export async function askCommand(
  id: string,
  given: string,
  flags: SubjectFlags & ListFlags & ModelFlags,
  context: CommandContext,
): Promise<void> {
  const { checkQuestion } = await import('../../follow-up/ask.ts');
  const { latestListing, reopenReview } = await import('../../follow-up/reviewed-code.ts');
  const question = checkQuestion(given);
  const opened = await openFindings(flags, context);
  const [stored, another] = await findFindings([id], opened, context.env);
  if (!stored || another) throw new UsageError('a question is about one finding; give one id');
  const { models, timeoutMinutes } = flags;
  const reopened = await reopenReview(latestListing(stored), opened.history, { models, timeoutMinutes }, context);
  await askAndPrint(stored, question, reopened, flags, context);
}

export async function askAndPrint(
  stored: StoredFinding,
  question: string,
  reopened: ReopenedReview,
  flags: ListFlags & ModelFlags,
  context: CommandContext,
): Promise<void> {
  const { env, terminal } = context;
  const { askAbout, reviewerFor } = await import('../../follow-up/ask.ts');
  const reviewer = reviewerFor(stored.finding, flags.reviewer, reopened, context);
  const { saved, warnings } = await withProgress(reopened, flags, context, (watched) =>
    askAbout(stored, question, reviewer, watched, context),
  );
  for (const warning of warnings) terminal.say(`warning: ${warning}`);
  await terminal.print(
    flags.format === 'json'
      ? toJson({ ...saved, note: NOTE })
      : notesText(questionNotes(saved), screenOf(env, terminal.host.stdout)),
  );
}

async function withProgress<T>(
  reopened: ReopenedReview,
  { quiet }: ModelFlags,
  context: CommandContext,
  work: (watched: ReopenedReview) => Promise<T>,
): Promise<T> {
  const { onEvent, end } = await createProgress(context, quiet);
  return work({ ...reopened, request: { ...reopened.request, onEvent } }).finally(end);
}

export async function applyCommand(ids: string[], flags: SubjectFlags & { dryRun?: boolean }, context: CommandContext) {
  const opened = await openFindings(flags, context);
  await applyAndPrint(await findFindings(ids, opened, context.env), opened, flags, context);
}

export async function applyAndPrint(
  findings: StoredFinding[],
  { history }: OpenedSubject,
  { dryRun }: { dryRun?: boolean },
  { terminal }: CommandContext,
): Promise<void> {
  const { planEdits, writeEdits } = await import('../../follow-up/apply.ts');
  for (const { finding, listings } of findings) {
    const [latest] = listings;
    if (latest && !latest.change?.pull_request && !history.here.includes(latest.review))
      throw new UsageError(`${finding.id} is a finding of another repository; go there, or pass --repo-dir`);
  }
  const edits = await planEdits(findings.map(withSuggestion), history.repository?.root ?? history.folder);
  if (!dryRun) await writeEdits(edits);
  await terminal.print(printable(edits.map(({ diff }) => diff).join('')));
  terminal.say(dryRun ? 'this is a dry run, so nothing was changed' : 'applied, but neither tested nor staged');
}
