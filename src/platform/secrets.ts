import { lintSource } from '@secretlint/core';
import { rules } from '@secretlint/secretlint-rule-preset-recommend';

export const MASK = '[secret masked]';

// Without `filter-comments`, a `secretlint-disable` comment in the change cannot switch the scan off.
const config = {
  rules: rules.filter(({ meta }) => !meta.id.endsWith('filter-comments')).map((rule) => ({ id: rule.meta.id, rule })),
};

// secretlint's time grows with the square of the number of matches, so it sees a window at a time.
// The overlap is longer than any key that it recognises.
const WINDOW = 128_000;
const OVERLAP = 12_000;

/** The text with each secret replaced by a mask on each of its lines, so that line numbers stay as they are. */
export async function maskSecrets(text: string): Promise<string> {
  const ranges: [number, number][] = [];
  for (let start = 0; start < text.length; start += WINDOW) {
    const source = {
      content: text.slice(start, start + WINDOW + OVERLAP),
      filePath: 'text',
      contentType: 'text' as const,
    };
    const { messages } = await lintSource({ source, options: { config, noPhysicFilePath: true } });
    for (const { range, data } of messages)
      ranges.push([start + range[0], start + reachOf(source.content, range, data)]);
  }

  let [masked, done] = ['', 0];
  for (const [from, to] of ranges.sort((a, b) => a[0] - b[0])) {
    if (to <= done) continue;
    masked += text.slice(done, from) + text.slice(Math.max(from, done), to).replace(/[^\r\n]+/g, MASK);
    done = to;
  }
  return masked + text.slice(done);
}

/** Some rules give a range that starts at the variable's name but is only as long as its value. */
function reachOf(content: string, [from, to]: readonly [number, number], data: object | undefined): number {
  const ends = Object.values(data ?? {}).map((value: unknown) => {
    const found = typeof value === 'string' ? content.slice(from, to + value.length + 100).indexOf(value) : -1;
    return found < 0 ? to : from + found + String(value).length;
  });
  return Math.max(to, ...ends);
}
