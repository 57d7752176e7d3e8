// `findings triage`: walks a person through the open findings. Each decision takes effect at once, so quitting loses none.

import expand from '@inquirer/expand';
import input from '@inquirer/input';
import { isReproduced } from '../../findings/to-finding.ts';
import { checkQuestion } from '../../follow-up/ask.ts';
import {
  findFindings,
  listFindings,
  questionsAbout,
  type StoredFinding,
  withSuggestion,
} from '../../follow-up/find.ts';
import { currentLine } from '../../follow-up/place-edit.ts';
import { latestListing, type ReopenedReview, reopenReview } from '../../follow-up/reviewed-code.ts';
import { readWorkingFile } from '../../follow-up/working-file.ts';
import type { OpenedSubject, SubjectFlags } from '../../history/open-subject.ts';
import { UsageError } from '../../platform/errors.ts';
import { screenOf } from '../../platform/terminal.ts';
import { plural } from '../../platform/text.ts';
import type { CommandContext } from '../command.ts';
import { storedFindingText } from '../finding-text.ts';
import { openEditor } from '../open-editor.ts';
import { openFindings } from '../saved.ts';
import {
  applyAndPrint,
  askAndPrint,
  keepTests,
  type ModelFlags,
  printProofs,
  proveListed,
  workingTreeOf,
} from './finding.ts';
import { dismissCommand } from './findings.ts';

type Flags = SubjectFlags & ModelFlags;
type Outcome = 'applied' | 'dismissed' | 'skipped' | 'quit';

/** An action that returns nothing leaves the person with the same finding. */
type Action = { key: 'a' | 'd' | 'k' | 'p' | 'e' | 's' | 'q'; name: string; value: () => Promise<Outcome | void> };

type Session = {
  opened: OpenedSubject;
  flags: Flags;
  context: CommandContext;
  reopen: (stored: StoredFinding) => Promise<ReopenedReview>;
};

const INTERRUPTED = 130;

export async function triageCommand(flags: Flags, context: CommandContext): Promise<number | void> {
  const { env, terminal } = context;
  if (!terminal.host.stdin.isTTY || !terminal.host.stdout.isTTY)
    throw new UsageError('triage needs a terminal; in a script, use `findings list`, `show`, `apply` and `dismiss`');
  const opened = await openFindings(flags, context);
  const ids = (await listFindings(opened)).flatMap(({ id, status }) => (status === 'open' ? id : []));
  if (ids.length === 0) return terminal.print('No findings are open here.\n');
  const findings = await findFindings(ids, opened, env);
  const session = { opened, flags, context, reopen: await reopenerFor(findings, opened, flags, context) };

  const outcomes: Outcome[] = [];
  try {
    for (const [index, stored] of findings.entries()) {
      const text = storedFindingText(stored, await questionsAbout(stored), screenOf(env, terminal.host.stdout));
      await terminal.print(`\n${text}\n`);
      outcomes.push(await decide(stored, `Finding ${index + 1} of ${findings.length}:`, session));
      if (outcomes.includes('quit')) break;
    }
  } catch (error) {
    // In a prompt, Ctrl-C is a key and no signal.
    if (!(error instanceof Error && error.name === 'ExitPromptError')) throw error;
    return INTERRUPTED;
  } finally {
    const [applied = 0, dismissed = 0] = ['applied', 'dismissed'].map(
      (kind) => outcomes.filter((one) => one === kind).length,
    );
    const left = findings.length - applied - dismissed;
    await terminal.print(`\n${plural(applied, 'suggestion')} applied, ${dismissed} dismissed, ${left} left.\n`);
  }
}

/** Each review's code is loaded once. Uncommitted work is loaded at the start, before an edit can change it. */
async function reopenerFor(findings: StoredFinding[], opened: OpenedSubject, flags: Flags, context: CommandContext) {
  const reopened = new Map<string, ReopenedReview>();
  const reopen = async (stored: StoredFinding) => {
    const listing = latestListing(stored);
    const options = { models: flags.models, timeoutMinutes: flags.timeoutMinutes };
    const review = reopened.get(listing.review.id) ?? (await reopenReview(listing, opened.history, options, context));
    reopened.set(listing.review.id, review);
    return review;
  };
  const latest = opened.history.onBranch.find(({ verdict, target }) => verdict && target === 'worktree');
  const ofWorktree = findings.find(({ listings }) => latest && listings[0]?.review === latest);
  // If it has changed already, the person is told when they ask for it.
  if (ofWorktree) await reopen(ofWorktree).catch(() => {});
  return reopen;
}

async function decide(stored: StoredFinding, message: string, session: Session): Promise<Outcome> {
  const choices = actionsFor(stored, session);
  for (;;) {
    const act = await expand({ message, choices, expanded: true }, streamsOf(session.context));
    const outcome = await act().catch((error: unknown) => {
      if (!(error instanceof UsageError) || session.context.signal.aborted) throw error;
      session.context.terminal.say(error.message);
    });
    if (outcome) return outcome;
  }
}

const streamsOf = ({ terminal: { host }, signal }: CommandContext) => ({
  input: host.stdin,
  output: host.stdout,
  signal,
});

function actionsFor(stored: StoredFinding, { opened, flags, context, reopen }: Session): Action[] {
  const { finding, listings } = stored;
  const read = async (what: string) =>
    (await input({ message: `${what} (or Enter to go back):` }, streamsOf(context))).trim();

  async function apply() {
    await applyAndPrint([stored], opened, {}, context);
    return 'applied' as const;
  }
  async function dismiss() {
    const reason = await read('Why it does not apply');
    if (reason) await dismissCommand([finding.id], { ...flags, reason }, context);
    return reason ? ('dismissed' as const) : undefined;
  }
  async function ask() {
    const reopened = await reopen(stored);
    const question = await read('Your question');
    if (question) await askAndPrint(stored, checkQuestion(question), reopened, flags, context);
  }
  async function prove() {
    const proved = await proveListed([latestListing(stored)], await reopen(stored), opened, flags, context);
    await printProofs(proved, {}, context);
    if (!proved.some(isReproduced)) return;
    const answer = await input({ message: 'Keep the test in your working tree? (y/N)' }, streamsOf(context));
    if (/^y/i.test(answer.trim())) await keepTests(proved, opened, context);
  }
  async function edit() {
    const { path, text } = readWorkingFile(workingTreeOf(opened), finding.file);
    await openEditor(path, currentLine(finding, text), context);
  }
  const actions: (Action | false)[] = [
    withSuggestion(stored).suggestion !== undefined && { key: 'a', name: 'apply the suggestion', value: apply },
    { key: 'd', name: 'dismiss it', value: dismiss },
    listings.length > 0 && { key: 'k', name: 'ask a question', value: ask },
    listings.length > 0 && { key: 'p', name: 'prove it with a test', value: prove },
    finding.file !== '' && { key: 'e', name: 'open it in your editor', value: edit },
    { key: 's', name: 'skip it', value: async () => 'skipped' },
    { key: 'q', name: 'quit', value: async () => 'quit' },
  ];
  return actions.filter((action) => action !== false);
}
