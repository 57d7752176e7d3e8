// The brief of a prover, which writes a test for each of other reviewers' findings. It runs nothing: we run the tests.

import { PASSED_FILE, type Proof, STARTED_FILE } from '../../../schemas/proof.ts';
import { proverReplySchema } from '../../../schemas/reply.ts';
import type { Finding } from '../../../schemas/report.ts';
import type { ChangedFile } from '../../change/change.ts';
import { prefixWithin } from '../diff-text.ts';
import { ABOUT_THE_TREE, type Brief, composeBrief } from './compose.ts';
import { diffNear } from './diff-near.ts';
import { findingLines } from './finding-line.ts';

const INSTRUCTIONS = `You are writing tests for what other reviewers claim about a code change. For each finding in FINDINGS, write one small test that fails if the claim is true and passes if it is false. Test behaviour, by calling the code as its users do. Never test the text of the source, and never bend a test to make it fail. Change nothing and run nothing yourself.

We add your file to a copy of the tree at "path", which must not exist yet, and run "command" at the top of that copy, without a shell. The command should run that file alone, and build from the source whatever it needs. The copy has only tracked files and the installed dependencies. There is no network and no terminal, nothing can be installed, and only the copy and /tmp can be written to. SANDBOX lists what is there. The project may not be installed, so make sure that the test loads the code in the copy.

An exit code cannot tell a failed check from a failed import, so every test takes these steps in this order:
1. Load the code in the finding's file, and use it once in a way that works whether or not the claim is true.
2. Create the empty file ${STARTED_FILE}.
3. Make the check that decides the claim. If it fails, the command must exit with a code other than 0.
4. Create the empty file ${PASSED_FILE}.
We also run the test with the finding's file replaced by garbage. It must then stop before step 2, or it does not count.

A finding is reproduced if its test fails in step 3 on the change, and passes on the code from before the change. If the test cannot pass there, because the code is new or had the fault already, give a "patch": a unified diff against the tree, with a/ and b/ before its paths, that really fixes the fault. It may only edit files that the finding names, or source files that the change edits. When in doubt, give one.

List a finding under "untestable", with the reason, if no such test can decide it here, for example because it needs another system or a missing program. Put every id in one of the two lists.`;

const DRAFTS =
  'DRAFTS holds the tests and fixes that reviewers sketched. Nobody has run them. Use what is right in them.';

const ATTEMPTS =
  'ATTEMPTS holds the test that you wrote for each finding, why it decided nothing, and what it printed. Correct the test or its patch, or list the finding as untestable. This is the last attempt.';

export type ProverContext = { files: ChangedFile[]; sandbox: string; briefBytes: number };

/** A finding that has a proof already is shown with it, as an attempt to improve on. */
export function proverBrief(findings: Finding[], { files, sandbox, briefBytes }: ProverContext): Brief {
  const within = (share: number, lines: string[]) =>
    lines.map((line) => prefixWithin(line, (briefBytes * share) / lines.length)).join('\n');
  const attempts = findings.flatMap(({ id, proof }) => (proof ? attemptLine(id, proof) : []));
  const drafts = attempts.length > 0 ? [] : findings.flatMap(draftLine);
  const sections = [
    { name: 'SANDBOX', text: sandbox },
    { name: 'FINDINGS', text: findingLines(findings) },
    { name: 'DRAFTS', text: within(1 / 3, drafts) },
    { name: 'ATTEMPTS', text: within(1 / 3, attempts) },
    { name: 'DIFF NEAR THE FINDINGS', text: diffNear(findings, files, briefBytes / 4) },
  ].filter(({ text }) => text);
  return composeBrief(
    [INSTRUCTIONS, ABOUT_THE_TREE, drafts.length > 0 ? DRAFTS : '', attempts.length > 0 ? ATTEMPTS : '', sections],
    proverReplySchema,
  );
}

function draftLine({ id, reports, suggestion }: Finding): string[] {
  const { test } = reports.find((report) => report.test) ?? {};
  return test || suggestion ? [JSON.stringify({ id, test, suggestion })] : [];
}

const attemptLine = (id: string, { reason, test, command, runs }: Proof) =>
  JSON.stringify({ id, reason, command, runs, ...test });
