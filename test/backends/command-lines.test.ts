import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { expect } from 'vitest';
import { backends } from '../../backends/index.ts';
import type { DryRun } from '../../src/dry-run.ts';
import { quoteForShell } from '../../src/platform/args.ts';
import { test } from '../support/fixtures.ts';

const docs = readFileSync('docs/backends.md', 'utf8');
const squeezed = (line: string) => line.replaceAll('\\\n', ' ').replace(/\s+/g, ' ').trim();

test.for(backends)(
  'the command line of $name is the one in docs/backends.md',
  async ({ name, command, testedVersion }, { buggy }) => {
    const { stdout } = await buggy.reviewers([command]).cli(['run', '--dry-run', '--reviewers', name]);
    const [seat] = (JSON.parse(stdout) as DryRun).seats;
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
