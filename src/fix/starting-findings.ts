// Works out which findings a `fix` run starts from, so that what an earlier review found is neither lost nor paid for again.

import type { FixRun } from '../../schemas/fix-run.ts';
import type { Finding } from '../../schemas/report.ts';
import { atLeast, type Severity } from '../../schemas/severity.ts';
import type { Change } from '../change/change.ts';
import { normalizeCode } from '../findings/code-view.ts';
import { offendingCode } from '../findings/to-finding.ts';
import { readFilesAt } from '../git/blobs.ts';
import type { Repository } from '../git/repository.ts';
import { type KnownFinding, knownFindings, lookUpFindings } from '../history/known-findings.ts';
import { type AnsweredReview, answeredReviews, latestReviews } from '../history/latest-reviews.ts';
import { listSavedReviews } from '../history/saved-reviews.ts';
import { subjectOf } from '../history/subject.ts';
import type { Context } from '../platform/context.ts';
import { messageOf, UsageError } from '../platform/errors.ts';
import { unique, uniqueBy } from '../platform/lists.ts';
import { decode } from '../platform/read-text.ts';
import { MASK } from '../platform/secrets.ts';

/** `reviewedHead` is set if a review without gaps has seen this very change. `head` is the commit that the run starts at. */
export async function findStartingFindings(
  change: Change,
  repository: Repository,
  head: string,
  { only, blocking }: { only?: string[]; blocking: Severity },
  { env }: Context,
): Promise<Pick<FixRun, 'findings' | 'only' | 'reviewedHead' | 'notes'>> {
  const notes: string[] = [];
  const onDamage = (error: unknown) => void notes.push(messageOf(error));
  const { subject } = await subjectOf(change);
  const here = (await listSavedReviews(env, onDamage)).filter((review) => review.repository === repository.commonDir);
  const saved = here.filter((review) => review.subject === subject);
  const isThisChange = (review: AnsweredReview) => review.change.digest === change.digest;
  const own = (await answeredReviews(saved, onDamage)).filter((review) => isOwnWork(review) || isThisChange(review));
  const latest = latestReviews(own, change.digest);
  const isComplete = latest.some((review) => isThisChange(review) && !review.hasGaps && !review.change.paths);

  const open = (await knownFindings(subject, latest, env, onDamage)).filter(({ status }) => status === 'open');
  const standing = await withoutEditedCode(open, repository, head);
  // The user may choose from any review of this repository, such as one of this branch's pull request.
  const subjects = [subject, ...here.map((review) => review.subject)];
  const chosen = only && (await lookUpFindings(only, subjects, here, env, onDamage)).map(requireOpen);
  const findings = uniqueBy([...standing, ...(chosen ?? [])], ({ id }) => id);
  const serious = findings.filter(({ severity }) => atLeast(severity, blocking));
  return {
    findings,
    only: chosen && { chosen: chosen.map(({ id }) => id), known: serious.map(({ id }) => id) },
    // A finding of an older review has to be followed to where its code is now, which a review does.
    reviewedHead: isComplete && findings.length === standing.length ? head : null,
    notes: unique(notes),
  };
}

/** A patch, or another commit, can be reviewed from a branch without being its work. */
const isOwnWork = ({ target, change, head }: AnsweredReview) =>
  target === 'worktree' || target === 'staged' || change.head === head;

/** Only a ruling closes a tracked finding. An untracked one is taken as dealt with once its line is gone. */
async function withoutEditedCode(open: KnownFinding[], { git }: Repository, head: string): Promise<Finding[]> {
  const files = await readFilesAt(git, head, unique(open.map(({ finding }) => finding.file).filter(Boolean)));
  const code = new Map([...files].map(([path, bytes]) => [path, normalizeCode(decode(bytes))]));
  // An excerpt may be cut short, or have a secret masked in it.
  const isStillThere = (finding: Finding) =>
    offendingCode(finding)
      .replace(/…$/, '')
      .split(MASK)
      .every((piece) => code.get(finding.file)?.includes(normalizeCode(piece)));
  return open
    .filter(
      ({ finding, rounds }) => rounds.length > 0 || !finding.excerpt || finding.side === 'old' || isStillThere(finding),
    )
    .map(({ finding }) => finding);
}

function requireOpen(found: KnownFinding): Finding {
  if (found.status === 'open') return found.finding;
  throw new UsageError(
    `finding ${found.finding.id} is ${found.status}; to have it fixed, run \`adversarial-review findings reopen ${found.finding.id}\` first`,
  );
}
