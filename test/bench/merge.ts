// Scores the merging of findings against a labelled file. docs/merging.md describes the format.
import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { cluster } from '../../src/findings/cluster.ts';
import { mergeFindings } from '../../src/findings/merge-external.ts';
import { dismissFinding } from '../../src/history/dismissals.ts';
import { emptyLedger } from '../../src/history/ledger-file.ts';
import { isLooseMatch, matchDismissals } from '../../src/history/match-entries.ts';
import { groupBy } from '../../src/platform/lists.ts';

const label = z.union([z.string(), z.number()]);
const labelledFinding = z.object({
  reviewer: z.string(),
  file: z.string().nullable().default(null),
  line: z.number().nullable().default(null),
  claim: z.string(),
  evidence: z.string().default(''),
  quote: z.string().optional(),
  issue: label.nullable().default(null),
  maybe: z.array(label).default([]),
});
const pullRequest = z.object({ panels: z.array(z.array(z.string())), findings: z.array(labelledFinding) });

type LabelledFinding = z.infer<typeof labelledFinding>;
type PullRequest = z.infer<typeof pullRequest>;
type Pair = { duplicate: boolean; merged: boolean };

const path = process.argv[2];
if (path === undefined) {
  console.error('Usage: npm run bench:merge -- FILE');
  process.exit(2);
}

const pullRequests = readFileSync(path, 'utf8')
  .split('\n')
  .filter((line) => line.trim() !== '')
  .map((line) => pullRequest.parse(JSON.parse(line)));
printFigures(pullRequests.flatMap(scoredPairs));
printDismissals(pullRequests);

function scoredPairs({ panels, findings }: PullRequest): Pair[] {
  return panels.flatMap((panel) => {
    const seated = findings
      .filter(({ reviewer }) => panel.includes(reviewer))
      .map((finding) => ({ ...finding, seat: finding.reviewer }));
    const placed = cluster(seated).flatMap((members, group) => members.map((finding) => ({ ...finding, group })));
    return placed.flatMap((a, index) =>
      placed
        .slice(0, index)
        .filter((b) => labelsDecide(a, b))
        .map((b) => ({ duplicate: a.issue === b.issue, merged: a.group === b.group })),
    );
  });
}

function labelsDecide(a: LabelledFinding, b: LabelledFinding): boolean {
  if (a.reviewer === b.reviewer) return false;
  if (a.issue === b.issue) return a.issue !== null;
  const candidates = new Set([a.issue, ...a.maybe]);
  return ![b.issue, ...b.maybe].some((issue) => issue !== null && candidates.has(issue));
}

function printFigures(pairs: Pair[]): void {
  const duplicates = pairs.filter((pair) => pair.duplicate).length;
  const merges = pairs.filter((pair) => pair.merged).length;
  const rightMerges = pairs.filter((pair) => pair.merged && pair.duplicate).length;
  console.log(`precision     ${ratio(rightMerges, merges)}`);
  console.log(`recall        ${ratio(rightMerges, duplicates)}`);
  console.log(`F1            ${ratio(2 * rightMerges, merges + duplicates)}`);
  console.log(`wrong merges  ${merges - rightMerges} of ${pairs.length - duplicates} distinct pairs`);
}

/** Dismisses one finding of each pair that could share a line, and sees what becomes of the other. */
function printDismissals(all: PullRequest[]): void {
  const pairs = all.flatMap(({ findings }) =>
    findings.flatMap((a, index) =>
      findings
        .slice(0, index)
        .filter((b) => labelsDecide(a, b) && a.file === b.file && Math.abs((a.line ?? 0) - (b.line ?? 0)) <= 3)
        .map((b) => ({ duplicate: a.issue === b.issue, outcome: afterDismissing(a, b) })),
    ),
  );
  for (const [duplicate, own] of groupBy(pairs, (pair) => pair.duplicate)) {
    const share = (outcome: string) => ratio(own.filter((pair) => pair.outcome === outcome).length, own.length);
    console.log(
      `after a dismissal, of ${own.length} ${duplicate ? 'repeats' : 'other problems'}: ${share('silent')} set aside, ${share('warned')} set aside with a warning, ${share('listed')} listed`,
    );
  }
}

function afterDismissing(...pair: LabelledFinding[]): 'silent' | 'warned' | 'listed' {
  // The data has no code, so the names that the two findings mention stand in for their line.
  const text = pair.map(({ claim, evidence }) => `${claim} ${evidence}`).join(' ');
  const quote = ['code', ...(text.match(/`[^`\n]*`|\b\w*(_|[a-z][A-Z])\w*/g) ?? [])].join(' ');
  const [first, second] = pair.flatMap(({ reviewer, claim, evidence }) =>
    mergeFindings([{ reviewer, claim, evidence, file: 'a', line: 1, quote }]),
  );
  if (!first || !second) return 'listed';
  if (matchDismissals(dismissFinding(emptyLedger(''), first, '').entries, [second]).size === 0) return 'listed';
  return isLooseMatch(first, second) ? 'warned' : 'silent';
}

function ratio(part: number, whole: number): string {
  return whole === 0 ? 'n/a' : (part / whole).toFixed(4);
}
