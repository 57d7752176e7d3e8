import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { expect } from 'vitest';
import { backends } from '../../backends/index.ts';
import { dryRun } from '../../src/dry-run.ts';
import { NO_MEMORY } from '../../src/known/memory.ts';
import { quoteForShell } from '../../src/platform/args.ts';
import { withContext } from '../../src/platform/context.ts';
import { loadRequest } from '../../src/request.ts';
import { test } from '../support/fixtures.ts';
import { adding } from '../support/library.ts';

const docs = readFileSync('docs/backends.md', 'utf8');
const squeezed = (line: string) => line.replaceAll('\\\n', ' ').replace(/\s+/g, ' ').trim();

test.for(backends)(
  'the command line of $name is the one in docs/backends.md',
  async ({ name, command, testedVersion }, { box }) => {
    const {
      seats: [seat],
    } = await withContext({ env: box.executable(command, 'exit 1').env }, async (context) =>
      dryRun(await loadRequest({ ...adding(box), reviewers: [name] }, context), NO_MEMORY.earlier, context),
    );
    const [file = '', ...args] = seat?.command ?? [];
    const tidy = (word = '') =>
      quoteForShell(
        word
          .replace(/^\{"type":"object".*/, 'SCHEMA')
          .replace(/^\{"agent".*/, 'CONFIG')
          .replace(/[^"]*adversarial-review-\d+-\w+/, 'RUN')
          .replace(file, 'INSTALL'),
      );
    const real = [
      ...Object.entries(seat?.env ?? {}).map(([key, value]) => `${key}=${tidy(value)}`),
      basename(file),
      ...args.map(tidy),
    ].join(' ');

    const [, documented = ''] = new RegExp(`^## ${name}\\n[^]*?\`\`\`text\\n([^]*?)\`\`\``, 'm').exec(docs) ?? [];
    expect(squeezed(documented)).toBe(real);
    expect(squeezed(docs)).toContain(`| ${name} | ${testedVersion ?? 'none'} |`);
  },
);
