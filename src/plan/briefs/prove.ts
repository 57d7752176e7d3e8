// The brief of a prover, which writes a test for each of other reviewers' findings. It runs nothing: we run the tests.

import type { Proof } from '../../../schemas/proof.ts';
import { proverReplySchema } from '../../../schemas/reply.ts';
import type { Finding } from '../../../schemas/report.ts';
import type { ChangedFile } from '../../change/change.ts';
import { prefixWithin } from '../diff-text.ts';
import { ABOUT_THE_TREE, type Brief, composeBrief } from './compose.ts';
import { diffNear } from './diff-near.ts';
import { findingLines } from './finding-line.ts';

const INSTRUCTIONS = `You are writing tests for what other reviewers claim about a code change. For each finding in FINDINGS, write one small test that fails if the claim is true and passes if it is false. Test behaviour, by calling the code as its users do. Never test the text of the source, and never bend a test to make it fail. Change nothing and run nothing yourself.

Write an ordinary test that a maintainer would commit: for the project's own runner, in the folder of its other tests, named and written as they are. Read some of those first. It asserts the right behaviour, and does not mention the review. Give each finding a file of its own, and avoid names that the project's other tests use.

We add your file to a copy of the tree at "path", which must not exist yet, and run "command" at the top of that copy, without a shell. The command should run the deciding case of that file alone, and build from the source whatever it needs. The copy has only tracked files and the installed dependencies. There is no network and no terminal, nothing can be installed, and only the copy and /tmp can be written to. SANDBOX lists what is there. The project may not be installed, so make sure that the test loads the code in the copy.

We go by exit codes alone, and one cannot tell a failed check from a failed import. So the file also has a control: a case that uses the same code in the same way, and passes whether or not the claim is true. "control" is the command that runs only that case. Skip no test. We also make the finding's file impossible to load, and the test must then fail.

A finding is reproduced if its test fails on the change while its control passes, and the test passes on the code from before the change. If the test cannot pass there, because the code is new or had the fault already, give a "patch": a unified diff against the tree, with a/ and b/ before its paths, that really fixes the fault. It may only edit files that the finding names, or source files that the change edits. When in doubt, give one.

List a finding under "untestable", with the reason, if no such test can decide it here, for example because it needs another system or a missing program. Put every id in one of the two lists.`;

const DRAFTS =
  'DRAFTS holds the tests and fixes that reviewers sketched. Nobody has run them. Use what is right in them.';

const ATTEMPTS =
  'ATTEMPTS holds the test that you wrote for each finding, why it decided nothing, and what it printed. Correct the test or its patch, or list the finding as untestable. This is the last attempt.';

type ProverContext = { files: ChangedFile[]; sandbox: string; briefBytes: number };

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

const attemptLine = (id: string, { reason, test, command, control, runs }: Proof) =>
  JSON.stringify({ id, reason, command, control, runs, ...test });
