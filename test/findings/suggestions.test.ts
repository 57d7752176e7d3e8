// What a reviewer's quote and suggestion become: the file as the reviewer meant it, or advice.
import { expect, test } from 'vitest';
import { applyEdit } from '../../src/findings/suggestions/edit.ts';
import { MASK } from '../../src/platform/secrets.ts';
import { replyText, reviewAdded } from '../support/in-memory.ts';

type Code = [file: string, text: string];

async function outcomeOf([file, text]: Code, line: number, quote: string, suggestion: string | null) {
  const given = { severity: 'high', file, line, claim: 'It is wrong', quote, suggestion };
  const [finding] = (await reviewAdded({ [file]: text }, {}, () => replyText([given]))).findings;
  return finding?.suggestion ? applyEdit(text, finding.suggestion) : finding?.reports[0]?.advice;
}

const PY: Code = ['a.py', 'def total(xs):\n    n = 0\n    for x in xs:\n        n += x\n        return n\n'];
const JS: Code = ['a.js', 'function f(a) {\n  if (a) {\n    log(a);\n    use(a.b);\n  }\n}\n'];
const RB: Code = ['a.rb', 'def f(a)\n  a.b\nend\n'];
const KT: Code = ['a.kt', 'fun f(a: A) {\n    use(a.b)\n}\n'];
const YAML: Code = ['a.yml', 'job:\n  limit: 1\n  name: a\n'];
const GO: Code = ['a.go', 'package a\n\nfunc f() {\n\tg()\n}\n'];

type Case = [name: string, code: Code, line: number, quote: string, suggestion: string, from: string, to: string];

// biome-ignore format: one case on a line
const EDITS: Case[] = [
  ['a move out of a loop', PY, 5, '        return n', '    return n', '        return n', '    return n'],
  ['the same with a bare quote', PY, 5, 'return n', '    return n', '        return n', '    return n'],
  ['the same in a later line', PY, 5, 'n += x\n        return n', 'n += x\n    return n', '        return n', '    return n'],
  ['the same after a repeated line', PY, 5, 'return n', 'n += x\n    return n', '        return n', '    return n'],
  ['a move to the margin', ['a.py', 'def f():\n    g()\n    f()\n'], 3, '    f()', 'f()', '    f()', 'f()'],
  ['lines that are flush left', PY, 4, 'for x in xs:\n    n += x\n    return n', 'for x in xs:\n    n += x\nreturn n', '        return n', '    return n'],
  ['a flush-left block for one line', PY, 2, 'n = 0', 'if xs:\n    n = 0', '    n = 0', '    if xs:\n        n = 0'],
  ['a block whose first line alone is bare', PY, 2, 'n = 0', 'if xs:\n        n = 0', '    n = 0', '    if xs:\n        n = 0'],
  ['an indented quote and a bare suggestion', PY, 2, '    n = 0', 'n = 1\nm = 2', 'n = 0', 'n = 1\n    m = 2'],
  ['a quote that is partly indented', PY, 4, '    n += x', '    n -= x\n    m = 1', 'n += x', 'n -= x\n        m = 1'],
  ['a flush-left quote and an indented suggestion', JS, 3, 'log(a);\nuse(a.b);', '    log(a);\n    use(a);', 'a.b', 'a'],
  ['the lines around the quote', JS, 4, 'use(a.b);', 'if (a) {\n  log(a);\n  use(a?.b);\n}', 'a.b', 'a?.b'],
  ['the rest of the line', JS, 4, 'a.b', 'use(a?.b);', 'a.b', 'a?.b'],
  ['a bracket of its own', JS, 4, 'a.b', 'g(a.b)', 'a.b', 'g(a.b)'],
  ['a brace of its own', JS, 4, 'use(a.b);', 'if (a.b) {\n  use(a.b);\n}', 'use(a.b);', 'if (a.b) {\n      use(a.b);\n    }'],
  ['a brace of its own, without a parser', KT, 2, 'use(a.b)', 'if (a) {\n    use(a.b)\n}', 'use(a.b)', 'if (a) {\n        use(a.b)\n    }'],
  ['a repeated brace, without a parser', KT, 2, 'use(a.b)', '    use(a)\n}', 'a.b', 'a'],
  ['a name that starts like the line', PY, 5, 'return n', 'return_value(n)', 'return n', 'return_value(n)'],
  ['tabs', GO, 4, 'g()', 'if ok {\n\tg()\n}', '\tg()', '\tif ok {\n\t\tg()\n\t}'],
  ['a nested key', YAML, 2, 'limit: 1', 'limit:\n  most: 1', 'limit: 1', 'limit:\n    most: 1'],
  ['a fence', PY, 2, 'n = 0', '```python\nn = 1\n```', 'n = 0', 'n = 1'],
  ['a deletion', JS, 3, 'log(a);', '', '    log(a);\n', ''],
  ['a deletion within a line', JS, 4, '.b', '', 'a.b', 'a'],
  ['Windows line ends', ['a.py', 'a = 1\r\nb = 2\r\n'], 1, 'a = 1', 'a = 2\nc = 3', 'a = 1', 'a = 2\r\nc = 3'],
  ['a file that has an error already', ['a.js', 'f(1);\nlet let let;\n'], 1, 'f(1)', 'f(2)', 'f(1)', 'f(2)'],
  ['a sentence for a sentence', ['a.md', 'Run the tests twice.\n'], 1, 'Run the tests twice.', 'Run the tests once.', 'twice', 'once'],
];

test.for(EDITS)('an edit is made of %s', async ([, code, line, quote, suggestion, from, to]) => {
  expect(await outcomeOf(code, line, quote, suggestion)).toBe(code[1].replace(from, to));
});

// biome-ignore format: one case on a line
const ADVICE: [name: string, code: Code, line: number, quote: string, suggestion: string, why: string][] = [
  ['a sentence', PY, 5, 'return n', 'Consider returning early…', 'not the whole'],
  ['a sentence that Ruby would parse', RB, 2, 'a.b', 'check for nil before calling b', 'not the whole'],
  ['a sentence with code in it', KT, 2, 'use(a.b)', 'Use `a?.b` instead.', 'not the whole'],
  ['a short instruction', RB, 2, 'a.b', 'remove this line', 'not the whole'],
  ['a quote that ends inside a number', ['a.py', 'limit = 100\n'], 1, 'limit = 10', 'limit = 5', 'not fit'],
  ['a quote that starts inside a name', ['a.py', 'discount = 1\n'], 1, 'count = 1', 'total = 2', 'not fit'],
  ['a comment that would swallow code', ['a.py', 'x = a * b + c\n'], 1, 'a * b', 'a * d  # not b', 'not fit'],
  ['a diff', PY, 4, 'n += x', '-n\n+x', 'not the whole'],
  ['code with a part left out', JS, 3, 'log(a);', 'check(a);\n// ... as before', 'not the whole'],
  ['a syntax error', JS, 3, 'log(a);', 'log(a) log(b);', 'not fit'],
  ['an open bracket, without a parser', KT, 2, 'use(a.b)', 'use(a.b', 'not fit'],
  ['a line that does not line up', PY, 4, '        n += x', '      n += x', 'not fit'],
  ['a block without a body', PY, 2, 'n = 0', 'if xs:', 'not fit'],
  ['a repeated line at another depth', PY, 4, 'n += x', 'if not x:\n    return n', 'not fit'],
  ['broken JSON', ['a.json', '{"a": 1}\n'], 1, '1', '1,', 'not fit'],
  ['broken YAML', YAML, 2, 'limit: 1', 'limit: a: b', 'not fit'],
  ['broken TOML', ['a.toml', 'a = 1\n'], 1, '1', 'b c', 'not fit'],
  ['a quote that is there twice', ['a.js', 'f(a, a);\n'], 1, 'a', 'b', 'exactly once'],
  ['a misquote', PY, 2, 'n = 00', 'n = 1', 'exactly once'],
  ['a mask', PY, 2, 'n = 0', `n = "${MASK}"`, 'secret'],
  ['a line with a mask', ['a.py', `f("${MASK}", b)\n`], 1, ', b)', ', c)', 'secret'],
];

test.for(ADVICE)('%s is only advice', async ([, code, line, quote, suggestion, why]) => {
  expect(await outcomeOf(code, line, quote, suggestion)).toEqual({
    text: suggestion,
    why: expect.stringContaining(why),
  });
});

test.for([null, 'N/A', 'n = 0'])('%j suggests nothing', async (suggestion) => {
  expect(await outcomeOf(PY, 2, 'n = 0', suggestion)).toBeUndefined();
});

test('a deletion that would leave a block empty is not offered', async () => {
  expect(await outcomeOf(['a.py', 'if a:\n    b()\nc()\n'], 2, 'b()', '')).toBeUndefined();
});

const notebookOf = (...source: string[]) => `${JSON.stringify({ cells: [{ cell_type: 'code', source }] }, null, 1)}\n`;

test.for([
  [6, 'load(a)', 'load("a")\ncheck()', ['x = load("a")\n', 'check()\n', 'print("x")']],
  [7, 'print("x")', 'print("y")\nend()', ['x = load(a)\n', 'print("y")\n', 'end()']],
  [7, 'print(\\"x\\")', 'print(\\"y\\")', ['x = load(a)\n', 'print("y")']],
  [7, 'print("x")', '', ['x = load(a)']],
] as const)('a notebook stays JSON (%#)', async ([line, quote, suggestion, source]) => {
  const notebook = notebookOf('x = load(a)\n', 'print("x")');
  expect(await outcomeOf(['a.ipynb', notebook], line, quote, suggestion)).toBe(notebookOf(...source));
});
