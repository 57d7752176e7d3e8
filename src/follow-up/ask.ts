// `findings ask`: puts a question about one finding to a reviewer, and saves the answer. It changes no state or verdict.

import type { Finding } from '../../schemas/report.ts';
import type { SavedQuestion } from '../../schemas/saved-review.ts';
import { addCall, addQuestion } from '../history/add-to-review.ts';
import { questionBrief } from '../plan/briefs/question.ts';
import type { Context } from '../platform/context.ts';
import { UsageError } from '../platform/errors.ts';
import { at } from '../platform/json.ts';
import { KB } from '../platform/read-text.ts';
import { maskSecrets } from '../platform/secrets.ts';
import { formatCount } from '../platform/text.ts';
import { describeWarnings } from '../report/warnings.ts';
import { createRunner } from '../request.ts';
import { ask, type Question } from '../reviewers/ask.ts';
import { objectsWith, textOf } from '../reviewers/reply-fields.ts';
import { ALL_THAT_IS_LEFT } from '../reviewers/schedule.ts';
import { type Reviewer, reviewerNamed } from '../reviewers/select.ts';
import { questionsAbout, type StoredFinding } from './find.ts';
import { latestListing, type ReopenedReview } from './reviewed-code.ts';

const MAX_QUESTION_LENGTH = 2000;
const MAX_ANSWER_LENGTH = 8000;

/** Returns the question as it will be sent. */
export function checkQuestion(given: string): string {
  const question = given.trim();
  const { length } = Array.from(question);
  if (length === 0) throw new UsageError('the question is empty');
  if (length <= MAX_QUESTION_LENGTH) return maskSecrets(question);
  throw new UsageError(
    `the question has ${formatCount(length)} characters, and the limit is ${formatCount(MAX_QUESTION_LENGTH)}; shorten it`,
  );
}

/** The reviewer that the user names, or else the first one of those who raised the finding that can be asked. */
export function reviewerFor(finding: Finding, name: string | undefined, { request }: ReopenedReview, { env }: Context) {
  const lead = finding.reports.find(({ claim }) => claim === finding.claim)?.reviewer;
  const reasons: string[] = [];
  for (const one of name === undefined ? new Set([lead ?? [], finding.reviewers].flat()) : [name]) {
    try {
      const reviewer = reviewerNamed(one, request.settings, env);
      if (!reviewer.skipped) return reviewer;
      reasons.push(`${one} cannot be asked: ${reviewer.skipped.reason}`);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      reasons.push(error.message);
    }
  }
  throw new UsageError(`${reasons.join('; ')}; name another with --reviewer`);
}

export async function askAbout(
  stored: StoredFinding,
  text: string,
  reviewer: Reviewer,
  { request, workspace }: ReopenedReview,
  context: Context,
): Promise<{ saved: SavedQuestion; warnings: string[] }> {
  const { review, finding } = latestListing(stored);
  const earlier = await questionsAbout(stored);
  const question: Question<Finding, string> = {
    label: () => `a question about ${finding.id}`,
    pick: () => reviewer,
    brief: () => questionBrief(finding, text, earlier, workspace.files, request.settings.brief_kb * KB),
    read(reply) {
      const answer = textOf(at(objectsWith('answer', reply).at(-1), 'answer'), MAX_ANSWER_LENGTH);
      return answer ? { value: new Map([[finding, answer]]) } : { value: new Map(), error: 'it has no "answer"' };
    },
    warn: () => undefined,
  };
  // An answer that has been paid for is shown even if it cannot be saved.
  const unsaved: string[] = [];
  const warn = (error: Error) => void unsaved.push(`the answer was not saved: ${error.message}`);
  const runner = createRunner(request, context, { onCall: (call) => addCall(review, call).catch(warn) });
  const { answers, failures, warnings } = await ask(question, [finding], runner, ALL_THAT_IS_LEFT);
  const answer = answers.get(finding)?.value;
  if (answer === undefined) throw new UsageError(`${reviewer.name} gave no answer: ${failures.get(finding)}`);
  const saved = {
    id: finding.id,
    asked: new Date().toISOString(),
    reviewer: reviewer.name,
    question: text,
    answer: maskSecrets(answer),
  };
  await addQuestion(review, saved).catch(warn);
  return { saved, warnings: [...describeWarnings(warnings), ...unsaved.slice(-1)] };
}
