// `findings prove`: has a test written and run for findings of a saved review, and saves the results there.

import type { Finding } from '../../schemas/report.ts';
import { proveFindings } from '../checks/prove/prove.ts';
import { idsOf } from '../findings/merge.ts';
import { withProof } from '../findings/to-finding.ts';
import { addCall, addProofs } from '../history/add-to-review.ts';
import { type History, ledgerOf } from '../history/open-history.ts';
import type { Context } from '../platform/context.ts';
import { messageOf } from '../platform/errors.ts';
import { KB } from '../platform/read-text.ts';
import { describeWarnings } from '../report/warnings.ts';
import { createRunner } from '../request.ts';
import { sandboxFor } from '../review.ts';
import { schedule } from '../reviewers/schedule.ts';
import type { Reviewer } from '../reviewers/select.ts';
import type { Listing } from './find.ts';
import type { ReopenedReview } from './reviewed-code.ts';

/** The findings are all of one review. Returns them with their new proofs. */
export async function proveSaved(
  listings: [Listing, ...Listing[]],
  reviewer: Reviewer,
  { request, workspace }: ReopenedReview,
  history: History,
  context: Context,
): Promise<{ proved: Finding[]; warnings: string[] }> {
  const [{ review }] = listings;
  const { change, settings, onEvent } = request;
  const sandbox = await sandboxFor(request, context);
  // What has been paid for is shown even if it cannot be saved.
  const unsaved: string[] = [];
  const warn = (error: unknown) => void unsaved.push(`the proof was not saved: ${messageOf(error)}`);
  const findings = listings.map(({ finding }) => finding);
  const { proofs, warnings } = await proveFindings(findings, reviewer, {
    proving: { sandbox, change, signal: context.signal, onEvent },
    plan: { schedule: schedule({ prove: true }), briefBytes: settings.brief_kb * KB },
    workspace,
    runner: createRunner(request, context, { onCall: (call) => addCall(review, call).catch(warn) }),
  });

  const withNew = <T extends Finding>(one: T) =>
    withProof(
      one,
      idsOf(one)
        .map((id) => proofs.get(id))
        .find(Boolean),
    );
  const save = async () => {
    await addProofs(review, withNew);
    // `fix` and later rounds take a finding's test from the ledger.
    const file = await ledgerOf(listings[0], review, history, context.env);
    await file.update((ledger) => {
      const known = ledger.known.map((one) =>
        one.rounds.includes(listings[0].change?.digest ?? '') ? { ...one, finding: withNew(one.finding) } : one,
      );
      return { ledger: { ...ledger, known } };
    });
  };
  await save().catch(warn);
  return {
    proved: findings.map((one) => ({ ...one, proof: proofs.get(one.id) })),
    warnings: [...describeWarnings(warnings), ...unsaved.slice(-1)],
  };
}
