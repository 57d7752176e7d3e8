import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { reportSchema } from '../../schemas/report.ts';
import { parseConfig } from '../../src/config/config-file.ts';
import { checkReviewerNames } from '../../src/config/settings.ts';
import { readReply } from '../../src/findings/read-reply.ts';
import { mergeFindings } from '../../src/index.ts';
import { splitIntoParts } from '../../src/plan/parts.ts';
import { UsageError } from '../../src/platform/errors.ts';
import { filesOfPatch } from '../support/in-memory.ts';
import { BUG } from '../support/planted-bug.ts';
import { seeded } from '../support/seeded.ts';

const LONG = { timeout: 1_800_000 };

/** A valid sample with some stretches cut, repeated or replaced. */
const damaged = (sample: string, tokens: string[]) =>
  fc
    .array(
      fc.tuple(
        fc.noBias(fc.nat(sample.length)),
        fc.nat(12),
        fc.oneof(fc.constantFrom('', '\n', ...tokens), fc.string({ unit: 'binary', maxLength: 3 })),
      ),
      { maxLength: 5 },
    )
    .map((edits) =>
      edits.reduce((text, [at, length, insert]) => text.slice(0, at) + insert + text.slice(at + length), sample),
    );

/** Each input is read or cleanly refused, and both happen. */
async function survives(inputs: fc.Arbitrary<string>, read: (text: string) => unknown): Promise<void> {
  const endings = new Set<string>();
  const attempt = async (text: string) => {
    try {
      await read(text);
      endings.add('read');
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      endings.add('refused');
    }
  };
  await fc.assert(fc.asyncProperty(inputs, attempt), seeded(250));
  expect(endings.size).toBe(2);
}

test('the patch reader', LONG, () => {
  expect(() => filesOfPatch('Only words\n')).toThrow('that is not a patch');
  const sample =
    'diff --git a/a b/b\nrename from a\nrename to b\n--- a/a\n+++ b/b\n@@ -1,2 +1,2 @@\n x\n-y\n+z\n\\ No newline at end of file\ndiff --git "a/\\303" "b/\\303"\nBinary files differ\n';
  return survives(damaged(sample, ['@@ -1 +1 @@\n', '--- ', '+++ /dev/null\n', '"', '../', '99999999999']), (text) =>
    splitIntoParts(filesOfPatch(text), 1000, 2),
  );
});

test.for(['config.yaml', 'config.md'])('the config reader, on %s', LONG, (file) => {
  const yaml =
    'adversarial_review:\n  reviewers: [codex, x]\n  named:\n    x: &a {backend: claude}\n    y: *a\n  tiers: {guarded: {paths: ["a/**"]}}\n';
  return survives(
    damaged(file.endsWith('.md') ? `\`\`\`yaml\n${yaml}\`\`\`\n` : yaml, [
      '*a',
      '&a ',
      '!!binary ',
      '__proto__: ',
      '---\n',
      '\t',
      '? ',
      '<<: ',
    ]),
    async (text) => checkReviewerNames([{ file, config: await parseConfig(text, file) }], {}),
  );
});

test('the reply reader always gives findings that fit a report', LONG, () => {
  const replies = fc.oneof(
    damaged(JSON.stringify({ findings: [BUG, BUG], checked: [] }), ['{', ']', '"', '\\', 'null', '1e999', '```']),
    fc.json(),
  );
  fc.assert(
    fc.property(replies, (text) => {
      const findings = mergeFindings(readReply(text).findings.map((item) => ({ ...item, reviewer: 'x' })));
      expect(reportSchema.shape.findings.safeParse(findings).error).toBeUndefined();
    }),
    seeded(250),
  );
});
