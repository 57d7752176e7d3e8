// Guesses whether a piece of code starts inside a block comment or a docstring, as a hunk often does. Without the mark
// that opened it, a highlighter colours the comment as code, and may take the closing quotes for the start of a string.

/** The mark to put before the lines, or an empty string. */
export function missingOpener(ending: string, lines: string[]): string {
  if (ending === 'py' || ending === 'pyi') return startsInDocstring(lines) ? '"""' : '';
  const firstMark = lines.find((line) => line.includes('/*') || line.includes('*/'));
  return firstMark && !firstMark.includes('/*') && /(^|\s)\*\/$/.test(firstMark.trimEnd()) ? '/*' : '';
}

function startsInDocstring(lines: string[]): boolean {
  const index = lines.findIndex((line) => line.includes('"""'));
  const [before = '', after = '', ...more] = lines[index]?.split('"""') ?? [];
  if (index < 0 || after.trim() || more.length > 0) return false;
  // Quotes that open a string follow a signature, an assignment or a bracket, or are the first code of the file.
  const codeBefore = [...lines.slice(0, index), before].findLast((line) => /^\s*[^\s#]/.test(line));
  return codeBefore !== undefined && !/([:=(,[]|\b(return|[rfb]))$/.test(codeBefore.trimEnd());
}
