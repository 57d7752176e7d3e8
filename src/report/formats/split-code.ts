// Tells the code in a reviewer's text from its prose, so that code can be shown with its lines as they are.

type TextBlock = { text: string; code: boolean };

// Models also open a fence at the end of a sentence, and close one at the end of a line of code.
const OPENING_FENCE = /^(?:(.*?[^`~]))?(`{3,}|~{3,})[ \t]?[\w+#.-]{0,30}$/;
const INDENTED = /^( {4}|\t)/;

/** Code is what stands in a fence, even an unclosed one, or is indented as a block. */
export function splitCode(text: string): TextBlock[] {
  const blocks: { lines: string[]; code: boolean }[] = [];
  const add = (line: string, code: boolean) => {
    const last = blocks.at(-1);
    if (last?.code === code) last.lines.push(line);
    else blocks.push({ lines: [line], code });
  };
  let fence: string | undefined;
  for (const line of text.split(/\r?\n/).map((one) => one.trimEnd())) {
    if (fence === undefined) {
      const [, before = '', marks] = (line.length < 2000 && OPENING_FENCE.exec(line)) || [];
      fence = marks && !before.includes(marks) ? marks : undefined;
      if (fence) add(before, false);
      else add(line, line ? INDENTED.test(line) : (blocks.at(-1)?.code ?? false));
    } else if (line.endsWith(fence)) {
      const before = line.slice(0, line.indexOf(fence));
      if (before.trim()) add(before, true);
      add('', false);
      fence = undefined;
    } else add(line, true);
  }
  return blocks
    .map(({ lines, code }) => ({ text: code ? withoutMargin(lines) : lines.join('\n').trim(), code }))
    .filter((block) => block.text);
}

function withoutMargin(lines: string[]): string {
  const margin = lines.reduce((least, line) => (line ? Math.min(least, line.search(/\S/)) : least), Infinity);
  return lines
    .map((line) => line.slice(margin))
    .join('\n')
    .replace(/^\n+/, '')
    .trimEnd();
}
