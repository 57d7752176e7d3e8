// Plays random histories of a branch against a model of the rules, which knows each function by its name and version.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Finding, Report } from '../../schemas/report.ts';
import { combineReports } from '../../src/report/combine.ts';
import { withDismissals } from '../../src/report/dismissed.ts';
import type { Seat } from '../../src/reviewers/runner.ts';
import { block } from '../support/fixtures.ts';
import { replyText, TIMED_OUT } from '../support/in-memory.ts';
import { seeded } from '../support/seeded.ts';
import { TrackedBranch } from '../support/tracked-branch.ts';
import { CLAIMS, history, LINES, REVIEWERS, type Review, type Step } from './history-steps.ts';

type Routine = { name: string; version: number; file: string };
/** One claim about one line of a function. An account's evidence names its function. */
type Account = { name: string; line: number; claim: string };

const keyOf = ({ name, line, claim }: Account) => `${name}:${line} ${claim}`;
const accountsIn = (findings: Finding[]): Account[] =>
  findings.flatMap(({ reports }) =>
    reports.map(({ evidence, line, claim }) => ({ name: evidence, line: (line ?? 0) % 5 || 5, claim })),
  );
const keysIn = (findings: Finding[]) => new Set(accountsIn(findings).map(keyOf));
const isCritical = ({ severity }: { severity: string }) => severity === 'critical';

class History {
  readonly branch = new TrackedBranch({});
  readonly seen = { dismissed: 0, lapsed: 0, reworded: 0, refuted: 0, fixed: 0, carried: 0 };
  #routines: Routine[] = ['f0', 'f1', 'f2'].map((name, at) => ({ name, version: 0, file: at < 2 ? 'a.py' : 'b.py' }));
  #count = 3;
  #last: Report | undefined;
  /** The version of its function when each open account was last raised. */
  readonly #open = new Map<string, Account & { version: number; isCritical: boolean }>();
  /** What the user has dismissed, by function and version. `sure` is set if the last review showed it on that version. */
  readonly #dismissed = new Map<string, { sure: boolean }>();
  #hasDismissedCritical = false;
  #versionsAtLast = new Map<string, number>();
  #tree: Record<string, string> = {};

  #routine = (name: string) => this.#routines.find((one) => one.name === name)!;
  #pick = (which: number) => this.#routines[which % this.#routines.length]!;

  async play(next: Step): Promise<void> {
    if (next.step === 'review') return this.#review(next);
    const routine = this.#pick(next.which);
    const { file } = routine;
    if (next.step === 'edit') routine.version++;
    if (next.step === 'copy') this.#routines.unshift({ ...routine, name: `f${this.#count++}` });
    if (next.step === 'move') this.#routines = [routine, ...this.#routines.filter((one) => one !== routine)];
    if (next.step === 'rename') {
      for (const one of this.#routines) if (one.file === file) one.file = `file${this.#count}.py`;
      this.#count++;
    }
    if (next.step === 'dismiss') this.#dismiss(next.which);
    if (next.step === 'reopen') this.#reopen(next.which);
  }

  #dismiss(which: number): void {
    const finding = this.#last?.findings[which % this.#last.findings.length];
    if (!finding) return;
    // The user dismisses the finding as `findings list` has it, with the accounts of earlier reviews.
    const listed = this.branch.ledger.known.filter((one) => one.finding.id === finding.id && one.status === 'open');
    const shown = keysIn([finding]);
    for (const account of accountsIn(listed.map((one) => one.finding))) {
      const version = shown.has(keyOf(account)) ? this.#versionsAtLast.get(account.name) : undefined;
      const versions = version === undefined ? [...Array(this.#routine(account.name).version + 1).keys()] : [version];
      for (const one of versions) this.#dismissed.set(`${keyOf(account)} ${one}`, { sure: version !== undefined });
      this.#open.delete(keyOf(account));
    }
    this.#hasDismissedCritical ||= [finding, ...listed.map((one) => one.finding)].some(isCritical);
    this.branch.dismiss(finding.id);
  }

  #reopen(which: number): void {
    const dismissed = this.#last?.set_aside.filter(({ why }) => why === 'dismissed') ?? [];
    const finding = dismissed[which % dismissed.length];
    if (!finding || !this.#last) return;
    this.branch.reopen(finding.id);
    for (const entry of this.#dismissed.values()) entry.sure = false;
    const shown = keysIn(withDismissals(this.#last, this.branch.ledger.known).findings);
    expect([...keysIn([finding])].filter((key) => !shown.has(key))).toEqual([]);
  }

  #commit(): void {
    const tree: Record<string, string> = {};
    for (const { name, version, file } of this.#routines)
      tree[file] =
        `${tree[file] ?? ''}def ${name}(sql):\n    guard(${version})\n    a()\n    b()\n    cur.execute(sql)\n`;
    this.branch.commit({ ...Object.fromEntries(Object.keys(this.#tree).map((path) => [path, null])), ...tree });
    this.#tree = tree;
  }

  #placeOf({ name, file }: Routine, line: number) {
    return {
      file,
      line: this.#routines.filter((one) => one.file === file).findIndex((one) => one.name === name) * 5 + line,
    };
  }

  #script({ raised: all, severity, grouping, refutes, ruling }: Review) {
    return ({ brief, reviewer }: Seat) => {
      const linesOf = (name: string) =>
        block(brief, name)
          ?.split('\n')
          .map((line) => JSON.parse(line) as Finding & { evidence: string });
      const [toGroup, toVerify] = [linesOf('FINDINGS TO GROUP'), linesOf('FINDINGS')];
      if (toGroup)
        return grouping === 'fails'
          ? TIMED_OUT
          : JSON.stringify({ groups: grouping === 'all' ? [toGroup.map(({ id }) => id)] : [] });
      if (toVerify) {
        const resultFor = (name: string) =>
          refutes !== null && name === this.#pick(refutes).name ? 'refuted' : 'uncertain';
        const verdicts = toVerify.map(({ id, evidence }) => ({
          id,
          result: resultFor(evidence),
          reason: 'Guarded.',
          quote: 'cur.execute(sql)',
        }));
        return JSON.stringify({ verdicts });
      }
      const findings = all
        .filter(({ by }) => REVIEWERS[by] === reviewer.name)
        .map(({ where, line, claim }) => ({
          severity,
          ...this.#placeOf(this.#pick(where), line),
          claim,
          evidence: this.#pick(where).name,
        }));
      const result = ruling !== 'split' ? ruling : reviewer.name === 'codex' ? 'fixed' : 'still_open';
      const rulings =
        ruling === 'silent' ? [] : linesOf('OPEN FINDINGS')?.map(({ id }) => ({ id, result, reason: 'I looked.' }));
      return replyText(findings, { rulings });
    };
  }

  async #review(given: Review): Promise<void> {
    this.#commit();
    const report = await this.branch.review(this.#script(given), {
      reviewers: REVIEWERS,
      track: given.track,
      verify: given.refutes !== null,
    });
    const standing = keysIn(report.findings);
    const aside = (wanted: string) => report.set_aside.filter(({ why }) => why === wanted);
    const atVersion = (account: Account) => `${keyOf(account)} ${this.#routine(account.name).version}`;
    const fresh = given.raised.map(({ where, line, claim }) => ({ name: this.#pick(where).name, line, claim }));

    // Nothing is set aside without its own reason.
    for (const account of accountsIn(aside('dismissed'))) {
      const isRewording =
        given.grouping === 'all' &&
        CLAIMS.some((claim) => LINES.some((line) => this.#dismissed.has(atVersion({ ...account, line, claim }))));
      expect(this.#dismissed.has(atVersion(account)) || isRewording, `dismissed ${keyOf(account)}`).toBe(true);
      this.seen[this.#dismissed.has(atVersion(account)) ? 'dismissed' : 'reworded']++;
      if (!this.#dismissed.has(atVersion(account))) this.#dismissed.set(atVersion(account), { sure: false });
    }
    if (!this.#hasDismissedCritical) expect(aside('dismissed').filter(isCritical)).toEqual([]);
    for (const { name } of accountsIn(aside('refuted'))) expect(name).toBe(this.#pick(given.refutes ?? 0).name);
    for (const account of accountsIn(aside('fixed'))) {
      expect(given.ruling).toBe('fixed');
      expect(this.#open.get(keyOf(account))?.version, `fixed ${keyOf(account)}`).not.toBe(
        this.#routine(account.name).version,
      );
    }

    // Whatever has no such reason is listed.
    const closed = keysIn(report.set_aside);
    const expected = [...fresh, ...(given.track ? this.#open.values() : [])];
    expect(expected.map(keyOf).filter((key) => !standing.has(key) && !closed.has(key))).toEqual([]);

    // An open finding's severity never drops.
    const critical = keysIn(report.findings.filter(isCritical));
    for (const [key, open] of given.track ? this.#open : [])
      if (open.isCritical && standing.has(key)) expect(critical, `${key} is milder`).toContain(key);

    // A dismissal holds while its function is unchanged, unless its finding has other accounts that count, or is rated higher.
    for (const finding of report.findings) {
      const isDismissed = accountsIn([finding]).every((account) => this.#dismissed.get(atVersion(account))?.sure);
      expect(isDismissed && !isCritical(finding) && aside('refuted').length === 0, `${finding.id} stands`).toBe(false);
    }

    const ids = [...report.findings, ...report.set_aside].map(({ id }) => id);
    expect(new Set(ids).size).toBe(ids.length);
    const shown = withDismissals(report, this.branch.ledger.known);
    const merged = combineReports([{ file: 'a.json', report: shown }]);
    expect(shown).toEqual(report);
    expect([merged.verdict, keysIn(merged.findings)]).toEqual([report.verdict, standing]);

    for (const key of closed) if (!standing.has(key)) this.#open.delete(key);
    for (const account of fresh.filter((one) => standing.has(keyOf(one))))
      this.#open.set(keyOf(account), {
        ...account,
        version: this.#routine(account.name).version,
        isCritical: isCritical(given),
      });
    this.seen.refuted += aside('refuted').length;
    this.seen.fixed += aside('fixed').length;
    this.seen.carried += report.findings.filter(({ carried }) => carried).length;
    this.seen.lapsed += report.findings.filter(({ dismissal }) => dismissal?.why === 'lapsed').length;
    this.#versionsAtLast = new Map(this.#routines.map(({ name, version }) => [name, version]));
    this.#last = report;
  }
}

test('an account that was never dismissed, refuted or ruled fixed is always listed, and run, show and merge agree', async () => {
  const totals: Record<string, number> = {};
  await fc.assert(
    fc.asyncProperty(history, async (steps) => {
      const model = new History();
      for (const next of steps) await model.play(next);
      for (const [what, count] of Object.entries(model.seen)) totals[what] = (totals[what] ?? 0) + count;
    }),
    seeded(40),
  );
  for (const [what, count] of Object.entries(totals)) expect(count, what).toBeGreaterThan(3);
});
