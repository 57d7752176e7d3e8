// Reports and diffs for the tests of the HTML page. Nothing here needs a browser.
import { type Coverage, type Finding, type Report, type ReviewerRow, reportSchema } from '../../schemas/report.ts';
import { type SavedDiff, savedDiffSchema } from '../../schemas/saved-review.ts';
import { SEVERITIES } from '../../schemas/severity.ts';
import { OMISSION_TEXT } from '../../src/report/coverage.ts';
import type { ReportFacts } from '../../src/report/gaps.ts';
import { conclude } from '../../src/report/verdict.ts';

export type Review = { report: Report; diff?: SavedDiff };

export function findingOf(id: string, fields: Partial<Finding> = {}, evidence = `The evidence for ${id}.`): Finding {
  const { severity = 'high', claim = `The claim of ${id}`, file = 'src/users.py', line = 12 } = fields;
  const { reviewers = ['codex'] } = fields;
  const account = { severity, claim, evidence, file, line, quote: '', role: 'reviewer', part: 1 };
  const reports = reviewers.map((reviewer) => ({ ...account, reviewer, vendor: reviewer }));
  const place = { file, line, location: 'changed', side: 'new', in_diff: true, excerpt: null } as const;
  return { id, severity, claim, ...place, reviewers, vendors: reviewers, reports, ...fields };
}

export function fileOf(path: string, lines: string[], start = 1): SavedDiff['files'][number] {
  const count = (marker: string) => lines.filter((line) => line[0] === marker).length;
  const hunks = lines.length > 0 ? [{ oldStart: start, newStart: start, lines }] : [];
  return { path, oldPath: path, status: 'modified', added: count('+'), removed: count('-'), hunks };
}

export const readBy = (file: string, reviewers = ['codex', 'claude']): Coverage => ({
  file,
  reviewers,
  omitted: null,
  kind: 'source',
  pieces: [reviewers],
});

export const unread = (file: string, omission: NonNullable<Coverage['omission']>): Coverage => ({
  ...readBy(file, []),
  omitted: OMISSION_TEXT[omission],
  omission,
});

export const reviewerOf = (name: string, fields: Partial<ReviewerRow> = {}): ReviewerRow => ({
  name,
  status: 'ok',
  cause: null,
  reason: '',
  seconds: 41,
  findings: 3,
  vendor: name,
  version: '1.2.3',
  model: null,
  usage: null,
  checked: [],
  ...fields,
});

/** A review by codex and claude, which both read every file, unless `facts` say otherwise. */
export function reviewOf(files: SavedDiff['files'], findings: Finding[], facts: Partial<ReportFacts> = {}): Review {
  const seat = { role: 'reviewer', part: 1, status: 'ok', cause: null, reason: '', seconds: 1, findings: 0 } as const;
  const report = conclude({
    target: 'branch',
    run_id: 'run-1',
    self: null,
    files: files.map(({ path }) => path),
    warnings: [],
    reviewers: [reviewerOf('codex'), reviewerOf('claude')],
    findings,
    set_aside: [],
    change: { base: '1a2b3c4d5e', head: '6f7a8b9c0d', digest: 'digest', added: 6, removed: 5 },
    panel: 'plain',
    tier: 'routine',
    tier_reasons: [],
    classification: null,
    review_focus: [],
    framing_notes: [],
    seats: ['codex', 'claude'].map((reviewer) => ({ ...seat, reviewer, required: false })),
    coverage: files.map(({ path }) => readBy(path)),
    snapshot_altered: [],
    ...facts,
  });
  return { report, diff: { version: 1, files } };
}

/** Four findings in each file, each with two accounts, in a diff of 30 lines. */
export function largeReview(fileCount: number): Review {
  const code = Array.from({ length: 30 }, (_, row) => `export const value${row} = compute(${row}, 'text'); // Why.`);
  const lines = code.map((text, row) => (row < 5 || row >= 25 ? ' ' : row < 10 ? '-' : '+') + text);
  const files = Array.from({ length: fileCount }, (_, index) => fileOf(`src/m${index % 25}/f${index}.ts`, lines));
  const findings = SEVERITIES.flatMap((severity, rank) =>
    files.map(({ path }, index) => {
      const claim = `The value${index} that \`compute\` returns is not checked before the ${severity} path uses it`;
      const fields = { severity, claim, file: path, line: 7 + 4 * rank, reviewers: ['codex', 'claude'] };
      const finding = findingOf(`${severity}${index}`, fields, `${claim}. `.repeat(4));
      Object.assign(finding.reports[1] ?? {}, { claim: `An unchecked value${index}`, evidence: `${claim}.` });
      return finding;
    }),
  );
  return reviewOf(files, findings);
}

/** Puts `text` into every string of the review that the schemas leave free. */
export function withTextEverywhere(review: Review, text: string): Review {
  const copy = JSON.parse(JSON.stringify(review)) as Review;
  const isValid = () => reportSchema.safeParse(copy.report).success && savedDiffSchema.safeParse(copy.diff).success;
  const visit = (parent: Record<string, unknown>) => {
    for (const [key, value] of Object.entries(parent)) {
      if (typeof value === 'object' && value) visit(value as Record<string, unknown>);
      if (typeof value !== 'string') continue;
      // A line of a diff keeps its sign, and a path keeps its ending.
      parent[key] = value + text + value;
      if (!isValid()) parent[key] = value;
    }
  };
  visit(copy);
  return copy;
}
