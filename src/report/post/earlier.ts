// Compares a report with the findings that we posted before: which are new, which still stand, and which are fixed.

import type { Finding, Report } from '../../../schemas/report.ts';
import { fingerprintOf, recognise } from '../../findings/recognise.ts';
import { type DiffFile, surroundingsOf } from './diff-lines.ts';
import type { Marker, PostedFinding } from './marker.ts';

export type Comparison = {
  unposted: Finding[];
  /** How many of the report's findings were posted before. */
  standing: number;
  fixed: PostedFinding[];
  /** How many posted findings the report does not mention, although nothing shows that they are fixed. */
  unmentioned: number;
};

/** The pull request as it is now. `diff` is undefined if the forge would not give it. */
type Current = { head: string; diff: DiffFile[] | undefined };

export function compareWithPosted(report: Report, markers: Marker[], current: Current): Comparison {
  const isCurrent = report.change?.head === current.head;
  // A report on an earlier commit still has the findings that were fixed since, and must not post them again.
  const posted = isCurrent ? notYetFixed(markers) : markers.flatMap(({ findings }) => findings);
  const raisedAgain = recognise(posted, report.findings.map(fingerprintOf));
  const standing = new Set(raisedAgain.values());
  const absent = posted.filter((_, index) => !standing.has(index));
  const setAside = recognise(absent, report.set_aside.map(fingerprintOf));
  const whySetAside = new Map([...setAside].map(([now, before]) => [absent[before], report.set_aside[now]?.why]));

  // A report that the user filtered, or one on an earlier commit, does not say what holds now.
  const mayCallFixed = isCurrent && !report.left_out;
  const wasRewritten = rewrittenTest(report, current.diff);
  const fixed = absent.filter((finding) => {
    const why = whySetAside.get(finding);
    return mayCallFixed && (why ? why === 'fixed' : wasRewritten(finding));
  });
  return {
    unposted: report.findings.filter((_, index) => !raisedAgain.has(index)),
    standing: standing.size,
    fixed,
    unmentioned: isCurrent ? absent.filter((one) => !whySetAside.has(one) && !fixed.includes(one)).length : 0,
  };
}

/** A finding that comes back after a fix is posted again, so each time that an id was called fixed cancels one post. */
function notYetFixed(markers: Marker[]): PostedFinding[] {
  const posted = markers.flatMap(({ findings }) => findings);
  for (const id of markers.flatMap(({ fixed = [] }) => fixed)) {
    const index = posted.findIndex((finding) => finding.id === id);
    if (index >= 0) posted.splice(index, 1);
  }
  return posted;
}

/**
 * Reviewers miss things, so their silence alone fixes nothing. The code around the finding must have changed too, and
 * they must have read the whole change.
 */
function rewrittenTest({ complete, change, coverage }: Report, diff: DiffFile[] | undefined) {
  if (!diff || !complete || change?.paths || change?.since) return () => false;
  const omitted = new Set(coverage.filter((entry) => entry.omitted).map(({ file }) => file));
  const changed = new Set(coverage.map(({ file }) => file));
  let present: Set<string> | undefined;
  return ({ file, surroundings }: PostedFinding) => {
    const inDiff = diff.find(({ path, oldPath }) => path === file || oldPath === file);
    // The forge leaves out the lines of a large file, and the last files of a large change.
    const isHidden = inDiff ? inDiff.hunks.length === 0 : changed.has(file);
    if (!surroundings || isHidden || omitted.has(inDiff?.path ?? file)) return false;
    // Every file is searched, because code that only moved is not fixed.
    present ??= new Set(
      diff.flatMap(({ hunks }) => hunks.flatMap((hunk) => hunk.map((_, index) => surroundingsOf(hunk, index)))),
    );
    return !present.has(surroundings);
  };
}
