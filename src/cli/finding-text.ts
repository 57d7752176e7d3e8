// Lays out one finding for a terminal, with all that is stored about it.

import type { SavedQuestion } from '../../schemas/saved-review.ts';
import { type StoredFinding, withSuggestion } from '../follow-up/find.ts';
import type { Screen } from '../platform/terminal.ts';
import { accountNotes, type Note } from '../report/formats/finding-notes.ts';
import { splitCode } from '../report/formats/split-code.ts';
import { findingText } from '../report/formats/text.ts';

export function storedFindingText(
  stored: StoredFinding,
  questions: SavedQuestion[],
  screen: Screen,
  last: Note[] = [],
) {
  const { finding, status, reason, listings } = stored;
  const history = listings
    .toReversed()
    .map(({ review, status: then }) => `${review.started.slice(0, 16).replace('T', ' ')} UTC  ${review.id}  ${then}`);
  const notes = [
    ...accountNotes(finding),
    ...questions.flatMap(questionNotes),
    { label: 'status', text: reason ? `${status}: ${reason}` : status },
    ...(history.length > 0 ? [{ label: 'in the saved reviews', text: history.join('\n'), code: true }] : []),
    ...last,
  ];
  return findingText({ ...finding, suggestion: withSuggestion(stored).suggestion }, notes, screen);
}

export const questionNotes = ({ question, answer, reviewer }: SavedQuestion): Note[] => [
  { label: 'question', text: question },
  ...splitCode(answer).map((block, index) => ({
    ...block,
    label: index === 0 ? `${reviewer} answers (unchecked)` : '',
  })),
];

/** Only the commands that can work on this finding. `flags` are those with which it was found. */
export function commandsNote(stored: StoredFinding, flags: string): Note {
  const { finding, status, listings } = stored;
  const command = (name: string, rest = '') => `adversarial-review findings ${name} ${finding.id}${rest}${flags}`;
  const commands = [
    status === 'open' && withSuggestion(stored).suggestion && command('apply'),
    listings.length > 0 && command('ask', ' "QUESTION"'),
    listings.length > 0 && command('prove', finding.proof?.result === 'reproduced' ? ' --keep' : ''),
    status === 'open' ? command('dismiss', ' --reason "WHY"') : command('reopen'),
  ];
  return { label: 'to act on it', text: commands.filter(Boolean).join('\n'), code: true, unwrapped: true };
}
