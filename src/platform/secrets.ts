// Finds API keys, tokens and private keys in a text with secretlint's recommended rules, and masks them.
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { SecretLintRuleContext, SecretLintSourceCode } from '@secretlint/types';

export const MASK = '[secret masked]';

/** The text with each secret replaced by a mask on each of its lines, so that line numbers stay as they are. */
export function maskSecrets(text: string): string {
  let masked = '';
  let copiedUpTo = 0;
  for (const [from, to] of findSecrets(text).sort((a, b) => a[0] - b[0])) {
    if (to <= copiedUpTo) continue;
    masked += text.slice(copiedUpTo, from) + text.slice(Math.max(from, copiedUpTo), to).replace(/[^\r\n]+/g, MASK);
    copiedUpTo = to;
  }
  return masked + text.slice(copiedUpTo);
}

type Range = readonly [from: number, to: number];

// Without `filter-comments`, a `secretlint-disable` comment in the change cannot switch the scan off.
const SCANNERS = rules.filter(({ meta }) => !meta.id.endsWith('filter-comments'));

// The rules are called directly. secretlint's own engine starts a profiler that keeps every scan in memory for the life
// of the process, and its time grows with the square of the number of matches.
function findSecrets(content: string): Range[] {
  const ranges: Range[] = [];
  const context: SecretLintRuleContext = {
    sharedOptions: {},
    createTranslator: () => (messageId, data) => ({ message: '', messageId: String(messageId), data }),
    report: ({ range, message }) => void ranges.push(extendToValue(content, range, message.data)),
    ignore() {},
  };
  // The rules use nothing else of a source. Those that go by a file's name or extension do not apply.
  const source = { content, filePath: 'text', ext: '' } as SecretLintSourceCode;
  for (const scanner of SCANNERS) void scanner.create(context, {}).file?.(source);
  return ranges;
}

/** Some rules report a range that starts at the variable's name but is only as long as its value. */
function extendToValue(content: string, [from, to]: Range, data: object | undefined): Range {
  const ends = Object.values(data ?? {}).map((value: unknown) => {
    const found = typeof value === 'string' ? content.slice(from, to + value.length + 100).indexOf(value) : -1;
    return found < 0 ? to : from + found + String(value).length;
  });
  return [from, Math.max(to, ...ends)];
}
