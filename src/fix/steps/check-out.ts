// The first step of a run: makes its branch and worktree, and starts its ledger with the user's dismissals.

import { branchSubject, ledgerFile } from '../../history/ledger-file.ts';
import type { Step } from '../step.ts';
import { resetWorktree } from '../worktree.ts';

export const checkOut: Step = async (run, repository, context) => {
  const notes = await resetWorktree(run, repository, context);
  const { entries } = await ledgerFile(context.env, branchSubject(repository, run.origin ?? 'HEAD')).read();
  await ledgerFile(context.env, branchSubject(repository, run.branch)).update((ledger) => ({
    ledger: { ...ledger, entries: entries.filter(({ status }) => status === 'dismissed') },
  }));
  return { notes };
};
