// What can be told of the HTML page without a browser. test/browser/ has the rest.
import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { expect } from 'vitest';
import { withoutCiCommands } from '../../src/platform/text.ts';
import { createHighlighter } from '../../src/report/formats/html/code/highlight.ts';
import { element } from '../../src/report/formats/html/markup.ts';
import { toHtml } from '../../src/report/formats/html/page.ts';
import { FULL_REVIEW, PRIVATE_REASON } from '../browser/full-review.ts';
import { fileOf, findingOf, type Review, reviewOf, unread, withTextEverywhere } from '../browser/samples.ts';
import { reply } from '../support/box.ts';
import { BUG, TOKEN, test } from '../support/fixtures.ts';
import { seeded } from '../support/seeded.ts';

const render = ({ report, diff }: Review) => toHtml(report, diff);
const cardsIn = (html: string) => Array.from(html.matchAll(/<article [^>]*id="finding-([^"]*)"/g), ([, id]) => id);
const added = (count: number) => Array.from({ length: count }, (_, row) => `+line ${row + 1}`);

test('the built CLI writes a page whose policy names its own styles and script, with secrets masked', async ({
  buggy,
}) => {
  buggy.commit({ 'settings.txt': `before ${TOKEN} after\n` });
  await buggy.reviewers(['codex'], () => reply([BUG])).spawn(['run', '--format', 'html', '--output', 'page.html']);
  const html = buggy.contents()['page.html'] ?? '';
  expect(html).toContain(BUG.claim);
  expect(html).toMatch(/<ins>before .+ after<\/ins>/);
  expect(html).not.toContain(TOKEN);
  expect(html).toContain(`content="default-src 'none';`);
  for (const tag of ['style', 'script']) {
    const [, source = ''] = new RegExp(`<${tag}>([^]+?)</${tag}>`).exec(html) ?? [];
    expect(html).toContain(`${tag}-src 'sha256-${createHash('sha256').update(source, 'latin1').digest('base64')}'`);
  }
});

test('any string is escaped, as content and as an attribute', () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...'<>&"\'a #;\n'.split('')) }), (text) => {
      const html = element('p', { title: text }, [text]).toString();
      const [, ...parts] = /^<p title="([^"<>]*)">([^<>]*)<\/p>$/.exec(html) ?? [];
      const decoded = parts.map((part) => part.replace(/&#(\d+);/g, (_, code: string) => String.fromCharCode(+code)));
      expect(decoded).toEqual([text, text]);
    }),
  );
});

test('the page holds no command of a CI runner, so the guard on output leaves it as it is', async () => {
  const html = await render(withTextEverywhere(FULL_REVIEW, '\n::error::x ##[error]x ##vso[x]'));
  expect(html).toContain('::error::x');
  expect(withoutCiCommands(html) === html).toBe(true);
});

test('the reason for a dismissal is nowhere in the file', async () => {
  const html = await render(FULL_REVIEW);
  expect(html).toContain('The claim of dismissed');
  expect(html).not.toContain(PRIVATE_REASON);
});

test('every finding has one card, wherever it says that it is', async () => {
  const place = fc.record({
    file: fc.constantFrom('a.py', 'empty.py', 'other.py', ''),
    line: fc.option(fc.integer({ min: -1, max: 8 })),
    side: fc.constantFrom('old', 'new'),
    location: fc.constantFrom('changed', 'unchanged', 'not_found', 'none'),
    in_diff: fc.boolean(),
    excerpt: fc.option(fc.record({ start: fc.nat(8), lines: fc.array(fc.constantFrom('a', 'b'), { maxLength: 4 }) })),
  });
  const files = [fileOf('a.py', [' a', '-b', '+c', ' d']), fileOf('empty.py', [])];
  await fc.assert(
    fc.asyncProperty(fc.array(place), fc.boolean(), async (places, hasDiff) => {
      const findings = places.map((fields, index) => findingOf(`f${index}`, fields));
      const { report, diff } = reviewOf(files, findings);
      const cards = cardsIn(await toHtml(report, hasDiff ? diff : undefined));
      expect(cards.toSorted((a = '', b = '') => +a.slice(1) - +b.slice(1))).toEqual(findings.map(({ id }) => id));
    }),
    seeded(20),
  );
});

test('excerpts that disagree about a line are each shown', async () => {
  const at = (text: string) => findingOf(text, { line: 1, excerpt: { start: 1, lines: [text] } });
  const html = await toHtml(reviewOf([], [at('first'), at('second')]).report, undefined);
  expect(html).toMatch(/<code>first<\/code>.*finding-first.*<code>second<\/code>.*finding-second/);
});

test('a diff that is too large gives way to excerpts, and the page says so', async () => {
  const finding = findingOf('deep', { file: 'huge.txt', line: 150_000, excerpt: { start: 150_000, lines: ['here'] } });
  const html = await render(reviewOf([fileOf('huge.txt', added(200_000)), fileOf('small.txt', ['+kept'])], [finding]));
  expect(html).toMatch(/no room for this diff.*<code>here<\/code>.*finding-deep.*<ins>kept</);
  expect(html.length).toBeLessThan(50_000);
});

test('the room on the page goes first to files with findings', async () => {
  const files = Array.from({ length: 8 }, (_, index) => fileOf(`${index}.txt`, added(4500)));
  const html = await render(reviewOf(files, [findingOf('last', { file: '7.txt', line: 9 })]));
  expect(html.match(/no room for this diff/g)).toHaveLength(2);
  expect(html).toMatch(/<ins>line 9<\/ins><\/div><\/div><div class="cards">/);
});

test('of very many files, those with findings and those that nobody read are still named', async () => {
  const files = Array.from({ length: 3000 }, (_, index) => fileOf(`${index}.txt`, ['+a']));
  const { report, diff } = reviewOf(files, [findingOf('last', { file: '2999.txt', line: 1 })]);
  const html = await toHtml({ ...report, coverage: report.coverage.with(2998, unread('2998.txt', 'binary')) }, diff);
  expect(cardsIn(html)).toEqual(['last']);
  expect(html).toMatch(/Incomplete review.*2998\.txt.*no room for 1999 more files.*2998\.txt.*And 2000 more files/);
});

test('a very long line or text is cut, and the page says by how much', async () => {
  const long = 'x'.repeat(5_000_000);
  const finding = findingOf('long', { file: 'a.js', line: 1, claim: long }, '`a` '.repeat(1_000_000));
  const html = await render(reviewOf([fileOf('a.js', [`-${long}y`, `+${long}`, '+return;'])], [finding]));
  expect(html).toContain('x… (4999040 more characters)</ins>');
  expect(html).toContain('<span class="keyword">return</span>');
  expect(html.length).toBeLessThan(300_000);
});

test('code on which the highlighter would work for minutes is shown all the same', async () => {
  const lines = Array.from({ length: 480 }, () => `+${'a '.repeat(490)}`);
  const html = await render(reviewOf([fileOf('a.c', lines), fileOf('b.cs', lines)], []));
  expect(html.match(/<ins>/g)).toHaveLength(960);
});

test('the words that an edit changed are marked, unless the whole line changed', async () => {
  const lines = ['-call(one, size)', '-first', '+call(one, sizes)', '+second'];
  const html = await render(reviewOf([fileOf('a.unknown', lines)], []));
  expect(html.match(/(?<=<mark>)[^<]*/g)).toEqual(['size', 'sizes']);
});

test.for([
  ['a.py', ['    the end of a docstring', '    """', '    return 1'], ['string', 'string', 'keyword']],
  ['a.py', ['def f():', '    """', '    return is prose', '    """'], ['keyword', 'string', 'string', 'string']],
  ['a.ts', [' * for each', ' */', 'return 1;'], ['comment', 'comment', 'keyword']],
  ['docker/Dockerfile', ['FROM base'], ['keyword']],
] as const)('in %s, %j starts with the colours %j', ([path, lines, colours]) => {
  const tokens = createHighlighter()(path, [...lines]);
  expect(tokens?.map((line) => line.find(({ text }) => text.trim())?.colour)).toEqual(colours);
});

test('colours never change the text', () => {
  const highlight = createHighlighter();
  const line = fc.string({
    unit: fc.constantFrom('"""', '/*', ' */', '`', '${', '<a', '>', 'if ', '\n', '\r', '#', '\\'),
  });
  fc.assert(
    fc.property(fc.constantFrom('a.py', 'a.tsx', 'a.html', 'a.md', 'a.sh'), fc.array(line), (path, lines) => {
      expect(highlight(path, lines)?.map((tokens) => tokens.map(({ text }) => text).join(''))).toEqual(lines);
    }),
  );
});
