// Finds API keys, tokens and private keys in a text with secretlint's recommended rules, and masks them.
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { SecretLintRuleContext, SecretLintSourceCode } from '@secretlint/types';

export const MASK = '[secret masked]';

/** Only a secret's own characters are replaced. Masking more could hide code from a reviewer, or make it look broken. */
export function maskSecrets(text: string): string {
  let masked = '';
  let copiedUpTo = 0;
  for (const [from, to] of findSecrets(text).sort((a, b) => a[0] - b[0])) {
    if (to <= copiedUpTo) continue;
    masked += text.slice(copiedUpTo, from) + (from >= copiedUpTo ? MASK : '');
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
    report: ({ range, message }) => void ranges.push(...secretsInMatch(content, range, message.data)),
    ignore() {},
  };
  // The rules use nothing else of a source. Those that go by a file's name or extension do not apply.
  const source = { content, filePath: 'text', ext: '' } as SecretLintSourceCode;
  for (const scanner of SCANNERS) void scanner.create(context, {}).file?.(source);
  return ranges;
}

// The password of a URL, after the user's name or as a parameter. A rule accepts any character in a password, so those
// that could end a string or start a command stay, between the masks, and so does what a shell would substitute.
const URL_PASSWORD = /(?<=:\/\/[^:/\s]{1,256}:)[^/\s]{1,256}(?=@)|(?<=[?&;](?:password|pwd)=)[^&;\s'"]+/gi;
const PASSWORD_PIECE = /\$\([^)]*\)|\$\{[^}]*\}|`[^`]*`|(?:[^;|&`'"<>(){}\\$]|\$(?![({]))+/g;
// The lines of a private key. A rule accepts any words between its markers, and those could be commands.
const KEY_LINE = /(?<!\\)[A-Za-z0-9+/]{16,}={0,2}|(?<!\\)[A-Za-z0-9+/]+={1,2}/g;

/** The secrets in what a rule matched, which may be a whole URL or PEM block. `data` holds the matched text. */
function secretsInMatch(content: string, [from, to]: Range, data: object | undefined): Range[] {
  const [value] = Object.values(data ?? {}).filter((one): one is string => typeof one === 'string');
  // Some rules report a range that starts at the variable's name but is only as long as its value.
  const offset = value ? content.slice(from, to + value.length + 1000).indexOf(value) : -1;
  const start = from + Math.max(0, offset);
  const matched = value && offset >= 0 ? value : content.slice(from, to);
  const whole: Range = [start, start + matched.length];
  if (matched.startsWith('-----')) return matchesIn(content, whole, KEY_LINE);
  if (!/:\/\/[^/\s]*@/.test(matched)) return matchesIn(content, whole, /[^\r\n]+/g);
  return matchesIn(content, whole, URL_PASSWORD)
    .flatMap((password) => matchesIn(content, password, PASSWORD_PIECE))
    .filter(([at]) => !/^(`|\$[({])/.test(content.slice(at, at + 2)));
}

const matchesIn = (content: string, [from, to]: Range, pattern: RegExp): Range[] =>
  Array.from(content.slice(from, to).matchAll(pattern), ({ 0: text, index }) => [
    from + index,
    from + index + text.length,
  ]);

/** Masks every string in a value that is plain data. */
export const maskAll = <T>(value: T): T =>
  JSON.parse(JSON.stringify(value), (_key, one: unknown) => (typeof one === 'string' ? maskSecrets(one) : one)) as T;

/** For a diff or a test's output. The rules miss a private key whose lines have signs before them, or that is cut off. */
export const maskWithPrefixes = (text: string) =>
  maskSecrets(text).replace(/-----BEGIN [A-Z ]*PRIVATE KEY[^]*?(?:-----END|$)/g, (key) => key.replace(KEY_LINE, MASK));
