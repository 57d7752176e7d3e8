// Reads what earlier releases knew of findings: a ledger for each branch or pull request, and the saved reviews, which
// they did not record in it. Their files are left as they are.

import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { KnownFinding, Ledger } from '../../schemas/ledger.ts';
import { type EntryV1, type LedgerV1, ledgerV1Schema } from '../../schemas/ledger-v1.ts';
import type { Finding, Report } from '../../schemas/report.ts';
import { bySeverity } from '../../schemas/severity.ts';
import { anchorAt, Code, changeAnchor, scopeAnchor } from '../findings/anchor.ts';
import { normalizeCode } from '../findings/code-view.ts';
import { unplaced } from '../findings/locate.ts';
import { readFilesAt } from '../git/blobs.ts';
import type { Repository } from '../git/repository.ts';
import { EMPTY_LEDGER, findSubject, updateSubject } from '../known/ledger.ts';
import { confirmedAt, recordReview } from '../known/record.ts';
import { digest } from '../platform/digest.ts';
import { type Env, stateFolder } from '../platform/env.ts';
import { ifMissing } from '../platform/errors.ts';
import { unique } from '../platform/lists.ts';
import { decode } from '../platform/read-text.ts';
import { maskSecrets } from '../platform/secrets.ts';
import { readStored } from '../platform/stored-file.ts';
import { withDismissals } from '../report/dismissed.ts';
import { listSavedReviews, readSavedDiff, type SavedReview, savedReports } from './saved-reviews.ts';
import { branchSubject, FOLDER_SUBJECT, otherCodeSubject } from './subject.ts';

/** A path stands for its repository or folder, and the pull requests that were reviewed from there. Without a choice, all is read. */
export type Choice = { paths: string[]; pullRequest?: string; repository?: Repository; branch?: string | null };

type OldReview = { review: SavedReview; report: Report; code: Code };

export async function readVersion1(env: Env, choice?: Choice): Promise<Ledger> {
  const { paths = [], pullRequest, repository, branch } = choice ?? {};
  const saved = (await listSavedReviews(env, () => {})).filter(
    (one) => !one.checkout && (!choice || paths.includes(one.repository) || one.subject === pullRequest),
  );
  const named = new Set([
    ...saved.map(({ subject }) => subject),
    ...paths,
    ...paths.map((path) => `${path} ${branch}`),
    pullRequest,
  ]);
  const isWanted = (subject: string) =>
    !choice || named.has(subject) || paths.some((path) => subject.startsWith(`${path} `));
  const ledgers = await readLedgers(env, isWanted, named);

  let ledger = EMPTY_LEDGER;
  for (const subject of unique([...ledgers.keys(), ...saved.map((one) => one.subject).reverse()])) {
    const reviews: OldReview[] = [];
    for await (const { review, report } of savedReports(
      saved.filter((one) => one.subject === subject),
      () => {},
    )) {
      const { head = null, digest: changeDigest = '' } = report.change ?? {};
      const { files = [] } = (await readSavedDiff(review).catch(() => undefined)) ?? {};
      const code = await codeAt(repository, head, [...report.findings, ...report.set_aside], changeDigest, files);
      if (report.seats.some(({ status }) => status === 'ok')) reviews.push({ review, report, code });
    }
    const name = currentName(subject, paths);
    const old = ledgers.get(subject);
    if (old) ledger = await withEntries(ledger, name, old, reviews, repository);
    ledger = withReviews(ledger, name, reviews);
  }
  return ledger;
}

/** A damaged ledger is an error if its name shows that it is a wanted one. */
async function readLedgers(env: Env, isWanted: (subject: string) => boolean, named: Set<string | undefined>) {
  const folder = join(stateFolder(env), 'ledgers');
  const needed = new Set([...named].map((subject = '') => `${digest([subject])}.json`));
  const ledgers = new Map<string, LedgerV1>();
  for (const name of ((await readdir(folder).catch(ifMissing)) ?? []).filter((one) => /^\w+\.json$/.test(one))) {
    const ledger = await readStored(join(folder, name), ledgerV1Schema).catch((error: unknown) => {
      if (needed.has(name)) throw error;
    });
    if (ledger && isWanted(ledger.subject)) ledgers.set(ledger.subject, ledger);
  }
  return ledgers;
}

function currentName(subject: string, paths: string[]): string {
  const path = paths.find((one) => subject.startsWith(`${one} `));
  if (path) return branchSubject(subject.slice(path.length + 1));
  return paths.includes(subject) ? FOLDER_SUBJECT : subject;
}

async function withEntries(
  ledger: Ledger,
  subject: string,
  old: LedgerV1,
  reviews: OldReview[],
  repository?: Repository,
): Promise<Ledger> {
  const { round, reviewed, entries } = old;
  const digestOf = (number: number) => (number === round?.number ? round.digest : `${subject}, round ${number}`);
  const latest = await codeAt(
    repository,
    reviewed?.head ?? null,
    entries.map(({ finding }) => finding),
    round?.digest ?? '',
  );
  const known = entries.map((entry): KnownFinding => {
    const { status, reason, rounds, confirmed_in = 0, fixed_in_place, fixed_files = [] } = entry;
    // The last review that listed it as open shows the code that a decision about it was made on.
    const [seen] = reviews.flatMap(({ report, code }) =>
      report.findings.filter(({ id }) => id === entry.finding.id).map((finding) => ({ finding, code })),
    );
    const [severity = entry.finding.severity] = [entry, ...(seen ? [seen] : [])]
      .map((one) => one.finding.severity)
      .sort(bySeverity);
    const source = seen && status !== 'open' ? seen.finding : entry.finding;
    const finding = anchored(
      { ...source, severity: status === 'open' ? severity : entry.finding.severity },
      seen?.code ?? latest,
    );
    const confirmed = confirmedAt(digestOf(confirmed_in), finding);
    return {
      subject,
      finding,
      status: status === 'lapsed' ? 'dismissed' : status,
      reason: status === 'open' ? '' : reason,
      rounds: rounds.map(digestOf),
      // No scope has this hash, so the code counts as edited.
      confirmed: wasEditedSinceConfirmed(entry, source) ? { ...confirmed, scopes: ['edited'] } : confirmed,
      ...(status === 'fixed' && (fixed_in_place || fixed_files.length > 0) && { fix: { files: fixed_files } }),
    };
  });
  const contents = Object.entries(old.contents ?? {}).map(
    ([number, files]) => [digestOf(Number(number)), files] as const,
  );
  return {
    ...updateSubject(ledger, subject, {
      last: round?.digest,
      round: round ?? undefined,
      reviewed: reviewed ?? undefined,
    }),
    known: [...ledger.known, ...known],
    contents: { ...ledger.contents, ...Object.fromEntries(contents) },
  };
}

const wasEditedSinceConfirmed = ({ confirmed_code }: EntryV1, { excerpt }: Finding) =>
  confirmed_code !== undefined && confirmed_code !== digest((excerpt?.lines ?? []).map(normalizeCode), 8);

/** Only the reviews of the branch's last change counted as its open findings. Those of the others could be dismissed. */
function withReviews(start: Ledger, name: string, newestFirst: OldReview[]): Ledger {
  const isOwn = ({ review: { target, head }, report: { change } }: OldReview) =>
    change?.pull_request !== undefined || target === 'worktree' || target === 'staged' || change?.head === head;
  const last = newestFirst.find(isOwn)?.code.digest;
  return newestFirst.reduceRight((ledger, old) => {
    const { report, code } = old;
    const subject = isOwn(old) && code.digest === last ? name : otherCodeSubject(name);
    const untracked = {
      ...report,
      findings: report.findings.filter(({ state }) => !state).map((finding) => anchored(finding, code)),
      set_aside: report.set_aside
        .filter(({ why }) => why === 'refuted' || why === 'uncited')
        .map((one) => anchored(one, code)),
    };
    const isWhole = report.gaps.length === 0 && !report.change?.paths;
    const complete = isWhole ? code.digest : findSubject(ledger, subject)?.complete;
    return {
      ...updateSubject(ledger, subject, { last: code.digest, complete }),
      known: recordReview(ledger.known, withDismissals(untracked, ledger.known), {
        subject,
        track: false,
        isCurrent: true,
      }),
    };
  }, start);
}

/** A file that has a secret in it is left out, because reviews see it masked. */
async function codeAt(
  repository: Repository | undefined,
  commit: string | null,
  findings: Finding[],
  changeDigest: string,
  files: Code['files'] = [],
) {
  const paths = unique(findings.flatMap(({ file, reports }) => [file, ...reports.map((one) => one.file)])).filter(
    Boolean,
  );
  const blobs = repository && commit && paths.length > 0 ? await readFilesAt(repository.git, commit, paths) : undefined;
  const read = (path: string) => {
    const blob = blobs?.get(path);
    const text = blob && decode(blob);
    return text !== undefined && maskSecrets(text) === text ? text : undefined;
  };
  return new Code(read, files, changeDigest);
}

/** Where the code cannot be read, an account keeps only its excerpt or, if it has none, is about the change as it was. */
function anchored<T extends Finding>(finding: T, code: Code): T {
  const { file, line, side, excerpt } = finding;
  const isReadable = code.file(file) !== undefined && (side === 'new' || code.diffOf(file) !== undefined);
  const anchor = isReadable ? anchorAt(finding, code) : changeAnchor(code);
  if (anchor.kind === 'change' && excerpt && side === 'new') return finding;
  // These accounts have no place of their own, only a file and a line.
  const reports = finding.reports.map((report) => {
    const isElsewhere = side === 'new' && (report.file !== file || report.line !== line);
    const found = isElsewhere && report.line !== null && code.file(report.file)?.scopes.at(report.line);
    if (!found) return { ...report, anchor };
    const place = unplaced(report, finding.location);
    return { ...report, place, anchor: scopeAnchor(found.scope, found.span) };
  });
  return { ...finding, reports };
}
