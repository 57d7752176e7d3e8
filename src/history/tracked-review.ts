import type { Ledger } from '../../schemas/ledger.ts';
import type { Report } from '../../schemas/report.ts';
import type { Change } from '../change/change.ts';
import type { Commission } from '../commission.ts';
import { messageOf } from '../platform/errors.ts';
import { conclude } from '../report/verdict.ts';
import { ledgerFile, subjectOf } from './ledger-file.ts';
import { reconcile } from './reconcile.ts';

export type Tracking = {
  /** Send the whole change, even if only commits were added. */
  full?: boolean;
  subject?: string;
};

/** Gives a review the ledger as its memory. */
export const tracked = ({ full, subject }: Tracking): Commission['recall'] =>
  async function recall({ env, repository, warnings }, { change, digest, settings }) {
    const scope = JSON.stringify([settings.panel, settings.exclude, settings.include]);
    const ledger = ledgerFile(env, subject ?? (await subjectOf(repository, change.pull)));
    const round = await ledger.update((stored) => {
      stored.round = stored.round?.digest === digest ? stored.round : nextRound(stored, change, digest);
      if (full || stored.reviewed?.scope !== scope) stored.round.since = undefined;
      return stored.round;
    });
    // By now reviewers have been paid for, so a ledger that cannot be written must not cost their answers.
    const warn = (error: unknown) => void warnings.push(`the ledger was not updated: ${messageOf(error)}`);

    return {
      since: round.since,
      open: round.open,
      answers: {
        get: (key) => round.answers[key],
        set: (key, answer) =>
          ledger
            .update((stored) => {
              if (stored.round?.digest === digest) stored.round.answers[key] = answer;
            })
            .catch(warn),
      },
      async settle(draft, rulings, locate) {
        const settle = (stored: Ledger) => {
          const shown = new Set(round.open.map(({ id }) => id));
          const { entries, ...tally } = reconcile(stored.entries, {
            ...draft,
            round: round.number,
            rulings: rulings.filter(({ id }) => shown.has(id)),
            locate,
            change,
          });
          const report = conclude({ ...draft, ...tally });
          stored.entries = entries;
          if (isSettled(report)) stored.reviewed = change.head ? { base: change.base, head: change.head, scope } : null;
          return report;
        };
        return ledger.update(settle).catch(async (error: unknown) => {
          warn(error);
          return settle(await ledger.read());
        });
      },
    };
  };

/** The ledger carries findings over. Any other doubt is kept alive by sending the same commits again. */
const isSettled = (report: Report) => conclude({ ...report, findings: [] }).verdict === 'approve';

function nextRound(
  { round, reviewed, entries }: Ledger,
  { base, head }: Change,
  digest: string,
): NonNullable<Ledger['round']> {
  return {
    number: (round?.number ?? 0) + 1,
    digest,
    // After the trunk was merged in, the commits in between are not all the author's.
    since: head && reviewed?.base === base ? reviewed.head : undefined,
    open: entries.filter(({ status }) => status === 'open').map(({ finding }) => finding),
    answers: {},
  };
}
