import { expect, test } from 'vitest';
import type { Proof } from '../../schemas/proof.ts';
import { joinFindings, mergeLocated, unmerge } from '../../src/findings/merge.ts';
import { mergeFindings } from '../../src/findings/merge-external.ts';
import { BUG } from '../support/planted-bug.ts';

const found = (reviewer: string, result?: Proof['result']) =>
  mergeFindings([{ ...BUG, reviewer }]).map((one) => ({ ...one, proof: result && { result, by: reviewer, runs: [] } }));

test('the strongest proof survives merging and grouping, in any order', () => {
  const findings = [found('codex'), found('codex', 'reproduced'), found('claude', 'not_reproduced')].flat();
  for (const given of [findings, findings.toReversed()]) {
    expect(mergeLocated(given.flatMap(unmerge))).toMatchObject([{ proof: { result: 'reproduced' } }]);
    expect(joinFindings([given[0]!, ...given.slice(1)]).proof?.result).toBe('reproduced');
  }
});
