import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { outcomeSchema } from '../schemas/report.ts';
import { parseConfig } from '../src/config/config-file.ts';
import { FIVE, reply } from './support/box.ts';
import { isReview, rulingOnAll } from './support/fix.ts';
import { BUG, block, test } from './support/fixtures.ts';

const PAGES = [
  'README.md',
  ...readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

const fences = (page: string, language: string) =>
  Array.from(
    readFileSync(page, 'utf8').matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, 'gm')),
    ([, code = '']) => code,
  );

// Commands that need npm, GitHub or a real CLI are in `bash` fences, and are covered in test/real.
test.for(PAGES.filter((page) => fences(page, 'sh').length > 0))('the commands in %s run', async (page, { buggy }) => {
  buggy.installCli().write({ '.git/info/exclude': '*.json\n*.sarif\ntask.md\n', 'task.md': 'Add a greeting' });
  // Each CLI costs processes in every review, so beside a reviewer and a worker there are only those that the page names.
  const named = FIVE.filter((name) => fences(page, 'sh').join().includes(name));
  buggy.executable('npm', 'true').reviewers(['gemini', 'claude', ...named], (call) => {
    if (!isReview(call)) return { text: 'A plan, or no edit.' };
    return block(call.brief, 'OPEN FINDINGS') ? rulingOnAll(call, 'fixed') : reply([{ ...BUG, severity: 'medium' }]);
  });
  for (const script of fences(page, 'sh')) {
    const { exitCode, stderr } = await buggy.exec('sh', ['-ec', script]);
    // 4 is a run that waits for a person.
    expect([0, 4], `${script}\n${stderr}`).toContain(exitCode);
  }
  // A review in which every reviewer fails exits 0 too.
  const { reviewers } = JSON.parse((await buggy.cli(['history', '--stats'])).stdout) as {
    reviewers: { failures: number }[];
  };
  expect(reviewers.filter(({ failures }) => failures > 0)).toEqual([]);
});

test('the configs in the docs are valid, and their links lead somewhere', async () => {
  const configs = PAGES.flatMap((page) => fences(page, 'yaml')).filter((text) => !text.includes('personas:'));
  expect(configs.length).toBeGreaterThan(2);
  for (const text of configs) await parseConfig(text, 'a sample');
  const links = PAGES.flatMap((page) =>
    Array.from(readFileSync(page, 'utf8').matchAll(/\]\((?!http|#)([^)#]+)/g), ([, to = '']) =>
      join(dirname(page), to),
    ),
  );
  expect(links.filter((path) => !existsSync(path))).toEqual([]);
});

test('links to a section name one that exists', () => {
  const anchorsOf = (page: string) =>
    Array.from(readFileSync(page, 'utf8').matchAll(/^#+ (.*)/gm), ([, heading = '']) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = PAGES.flatMap((page) =>
    Array.from(readFileSync(page, 'utf8').matchAll(/\]\((?!http)([^)#]*)#([^)]+)/g))
      .filter(([, to, anchor = '']) => !anchorsOf(to ? join(dirname(page), to) : page).includes(anchor))
      .map(([link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});

test('the troubleshooting page explains every cause', () => {
  const explained = readFileSync('docs/troubleshooting.md', 'utf8').match(/(?<=^- `)\w+(?=`)/gm);
  expect(explained).toEqual(expect.arrayContaining(outcomeSchema.shape.cause.unwrap().options));
});
