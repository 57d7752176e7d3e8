// The `findings` commands that work from a saved review: show, ask, prove and apply.

import type { Finding } from '../../../schemas/report.ts';
import {
  describeFinding,
  findFindings,
  type Listing,
  questionsAbout,
  type StoredFinding,
  withSuggestion,
} from '../../follow-up/find.ts';
import type { ReopenedReview } from '../../follow-up/reviewed-code.ts';
import type { OpenedSubject, SubjectFlags } from '../../history/open-subject.ts';
import { quoteForShell } from '../../platform/args.ts';
import { messageOf, UsageError } from '../../platform/errors.ts';
import { groupBy } from '../../platform/lists.ts';
import { screenOf, toJson } from '../../platform/terminal.ts';
import { printable } from '../../platform/text.ts';
import { proofNotes } from '../../report/formats/finding-notes.ts';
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
    const place = Object.entries({
      '--repo-dir': flags.repoDir,
      '--target': flags.target,
      '--repo': flags.repo,
      '--forge': flags.forge,
    })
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

export async function proveCommand(
  ids: string[],
  flags: SubjectFlags & ListFlags & ModelFlags & { keep?: boolean },
  context: CommandContext,
): Promise<void> {
  const { latestListing, reopenReview } = await import('../../follow-up/reviewed-code.ts');
  const opened = await openFindings(flags, context);
  const stored = await findFindings(ids, opened, context.env);
  if (flags.keep) requireHere(stored, opened);
  // Whoever has read a proof and wants to keep it does not want another test.
  const done = stored.filter(({ finding: { proof } }) => flags.keep && proof?.result === 'reproduced' && proof.control);
  const proved = done.map(({ finding }) => finding);
  const listings = stored.filter((one) => !done.includes(one)).map(latestListing);
  for (const own of groupBy(listings, ({ review }) => review).values()) {
    const { models, timeoutMinutes } = flags;
    const reopened = await reopenReview(own[0], opened.history, { models, timeoutMinutes }, context);
    proved.push(...(await proveListed(own, reopened, opened, flags, context)));
  }
  await printProofs(proved, flags, context);
  if (flags.keep) await keepTests(proved, opened, context);
}

export async function proveListed(
  listings: [Listing, ...Listing[]],
  reopened: ReopenedReview,
  { history }: OpenedSubject,
  flags: ModelFlags,
  context: CommandContext,
): Promise<Finding[]> {
  const [{ reviewerFor }, { proveSaved }] = await Promise.all([
    import('../../follow-up/ask.ts'),
    import('../../follow-up/prove.ts'),
  ]);
  const reviewer = reviewerFor(listings[0].finding, flags.reviewer, reopened, context);
  const { proved, warnings } = await withProgress(reopened, flags, context, (watched) =>
    proveSaved(listings, reviewer, watched, history, context),
  );
  for (const warning of warnings) context.terminal.say(`warning: ${warning}`);
  return proved;
}

export function printProofs(findings: Finding[], { format }: ListFlags, { env, terminal }: CommandContext) {
  const screen = screenOf(env, terminal.host.stdout);
  const textOf = ({ id, claim, proof }: Finding) =>
    notesText([{ label: id, text: claim }, ...(proof ? proofNotes(proof) : [])], screen);
  return terminal.print(format === 'json' ? toJson({ findings, note: NOTE }) : findings.map(textOf).join('\n'));
}

/** A test that cannot be kept does not stop the others. */
export async function keepTests(findings: Finding[], opened: OpenedSubject, { terminal }: CommandContext) {
  const { keepTest } = await import('../../follow-up/keep-test.ts');
  const refusals: string[] = [];
  for (const { id, proof } of findings) {
    try {
      const test = proof?.result === 'reproduced' ? proof.test : undefined;
      if (test) keepTest(test, workingTreeOf(opened));
      terminal.say(
        test
          ? `kept ${test.path}; a model wrote it, so read it before you run it`
          : `${id} was not reproduced, so no test was kept`,
      );
    } catch (error) {
      refusals.push(messageOf(error));
    }
  }
  if (refusals.length > 0) throw new UsageError(refusals.join('; '));
}

export const workingTreeOf = ({ history }: OpenedSubject) => history.repository?.root ?? history.folder;

/** A pull request may have been reviewed from any folder. */
function requireHere(findings: StoredFinding[], { history }: OpenedSubject): void {
  for (const { finding, listings } of findings) {
    const [latest] = listings;
    if (latest && !latest.change?.pull_request && !history.here.includes(latest.review))
      throw new UsageError(`${finding.id} is a finding of another repository; go there, or pass --repo-dir`);
  }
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
  opened: OpenedSubject,
  { dryRun }: { dryRun?: boolean },
  { terminal }: CommandContext,
): Promise<void> {
  const { planEdits, writeEdits } = await import('../../follow-up/apply.ts');
  requireHere(findings, opened);
  const edits = await planEdits(findings.map(withSuggestion), workingTreeOf(opened));
  if (!dryRun) await writeEdits(edits);
  await terminal.print(printable(edits.map(({ diff }) => diff).join('')));
  terminal.say(dryRun ? 'this is a dry run, so nothing was changed' : 'applied, but neither tested nor staged');
}
