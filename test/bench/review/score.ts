// Turns the judged reviews into a Markdown table, with a row for each way of asking.
import { sum, unique } from '../../../src/platform/lists.ts';
import { idOf, type Judgement } from './judge.ts';
import type { Review, Shown } from './ways.ts';

/** `reviews` has one for each way. A clean commit is not judged. */
export type Result = { reviews: Review[]; judgement?: Judgement };

const HEADINGS = [
  'Way',
  'Faults',
  'Serious',
  'Serious and rated high',
  'Rated high that are serious',
  'No fault',
  'Repeats',
  "Experts' comments",
  'Blockers on clean commits',
  'Calls',
  'Briefs',
];

export function formatScores(ways: string[], results: Result[]): string {
  const judgements = results.flatMap(({ judgement }) => judgement ?? []);
  const faults = judgements.flatMap((one) => one.faults);
  const comments = judgements.flatMap((one) => Object.keys(one.comments));
  const rows = [HEADINGS, HEADINGS.map(() => '---'), ...ways.map((name, index) => [name, ...cellsOf(results, index)])];
  return [
    ...rows.map((cells) => `| ${cells.join(' | ')} |`),
    '',
    `The ${judgements.length} judged changes have ${faults.length} faults, ${faults.filter(({ serious }) => serious).length} of them serious, and ${comments.length} experts' comments. There are ${results.length - judgements.length} clean commits.`,
  ].join('\n');
}

function cellsOf(results: Result[], way: number): string[] {
  const reviewed = results.flatMap(({ reviews, judgement }) =>
    reviews.slice(way, way + 1).map((review) => ({ ...review, judgement })),
  );
  const scores = reviewed.flatMap(({ findings, judgement }) => (judgement ? scoreOf(findings, judgement) : []));
  const total = (key: keyof ReturnType<typeof scoreOf>) => sum(scores.map((score) => score[key]));
  const clean = reviewed.filter(({ judgement }) => !judgement);
  return [
    `${total('faults')}`,
    `${total('serious')}`,
    `${total('seriousAndHigh')}`,
    `${total('highAndSerious')} of ${total('high')}`,
    `${total('noFault')} of ${total('shown')}`,
    `${total('repeats')}`,
    `${total('comments')}`,
    clean.length > 0 ? `${clean.flatMap(({ findings }) => findings).filter(({ blocks }) => blocks).length}` : '-',
    `${sum(reviewed.map(({ calls }) => calls))}`,
    `${Math.round(sum(reviewed.map(({ bytes }) => bytes)) / 1000)} kB`,
  ];
}

function scoreOf(findings: Shown[], { faults, not_faults, comments }: Judgement) {
  const idsIn = ({ accounts }: Shown) => accounts.map(idOf);
  const faultsIn = (finding: Shown) => faults.filter(({ ids }) => idsIn(finding).some((id) => ids.includes(id)));
  const seriousIn = (some: Shown[]) => unique(some.flatMap(faultsIn)).filter(({ serious }) => serious).length;
  const high = findings.filter(({ blocks }) => blocks);
  const addsNoFault = (finding: Shown, index: number) =>
    faultsIn(finding).length > 0 &&
    faultsIn(finding).every((fault) => findings.slice(0, index).flatMap(faultsIn).includes(fault));
  return {
    shown: findings.length,
    faults: unique(findings.flatMap(faultsIn)).length,
    serious: seriousIn(findings),
    seriousAndHigh: seriousIn(high),
    high: high.length,
    highAndSerious: high.filter((finding) => seriousIn([finding]) > 0).length,
    noFault: findings.filter((finding) => idsIn(finding).every((id) => not_faults.includes(id))).length,
    repeats: findings.filter(addsNoFault).length,
    comments: Object.values(comments).filter((ids) => findings.flatMap(idsIn).some((id) => ids.includes(id))).length,
  };
}
