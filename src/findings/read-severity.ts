// Reads the severity of a finding from the many ways in which models write one.
import { SEVERITIES, type Severity } from '../../schemas/severity.ts';

const SEVERITY_WORDS: Record<Severity, RegExp> = {
  critical: /^(critical|blocker|blocking|fatal|p0)$/,
  high: /^(high|highest|major|severe|serious|important|error|p1)$/,
  medium: /^(medium|moderate|warning|p2)$/,
  low: /^(low|lowest|minor|nit|nitpick|trivial|info|informational|note|suggestion|p3|p4)$/,
};

/** Of several that a text names, as in "medium to high", the most severe counts. Undefined if it names none. */
export function severityIn(text: string): Severity | undefined {
  // A remark may follow, as in "low (not a blocker)".
  const [label = ''] = text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/^\W+/, '')
    .split(/[(,:;]/);
  const words = label.match(/[a-z0-9]+/g) ?? [];
  // "Not critical" says what the severity is not.
  if (words.some((word) => /^(no|non|not)$/.test(word))) return undefined;
  return SEVERITIES.find((severity) => words.some((word) => SEVERITY_WORDS[severity].test(word)));
}

/** `codex review` numbers its priorities from 0. A bare number under any other key is on a scale that we cannot know. */
export const priorityIn = (text: string) => severityIn(/^\d$/.test(text) ? `p${text}` : text);
