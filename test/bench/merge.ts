// Scores the merging of findings against a labelled file. The file is JSON Lines, with a `pullRequest` on each line.
// Each pair of findings from different reviewers in a panel is scored, unless neither is labelled or their labels
// overlap only through `maybe`.
import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { cluster } from '../../src/findings/cluster.ts';

const label = z.union([z.string(), z.number()]);
const labelledFinding = z.object({
  reviewer: z.string(),
  file: z.string().nullable().default(null),
  line: z.number().nullable().default(null),
  claim: z.string(),
  evidence: z.string().default(''),
  quote: z.string().optional(),
  /** Findings with the same label are one problem. */
  issue: label.nullable().default(null),
  /** Other issues that the finding may also cover. */
  maybe: z.array(label).default([]),
});
/** A panel lists reviewers whose findings are merged as one run. */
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

function ratio(part: number, whole: number): string {
  return whole === 0 ? 'n/a' : (part / whole).toFixed(4);
}
