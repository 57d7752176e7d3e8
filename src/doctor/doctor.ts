// `doctor`: tests that the safeguards hold on the CLIs that are installed, and lays the results out as a table. It uses
// no login and spends no token.

import { doctorFixtures } from '../../backends/doctor/index.ts';
import { backends } from '../../backends/index.ts';
import { readUserConfig } from '../config/config-file.ts';
import { mergeSettings } from '../config/settings.ts';
import { type Context, withContext } from '../platform/context.ts';
import { groupBy, unique } from '../platform/lists.ts';
import { tableWithNotes, versionNumber } from '../reviewers/detection-text.ts';
import { refuseRecursion } from '../reviewers/environment.ts';
import { reviewerNamed } from '../reviewers/select.ts';
import { DOCTOR_CHECKS, type Examination, forEachCheck } from './checks.ts';
import { examine } from './examine.ts';
import { diagnoseSandbox, type SandboxDiagnosis, sandboxText } from './sandbox.ts';

export type Diagnosis = {
  version: 1;
  reviewers: ({ name: string; tested_version: string | null } & Examination)[];
  sandbox: SandboxDiagnosis;
};

/** Tests the named reviewers, or else all that are installed. */
export async function diagnose(names: string[] | undefined, context: Context): Promise<Diagnosis> {
  refuseRecursion(context.env);
  const userConfig = await readUserConfig(context);
  const settings = mergeSettings(userConfig ? [userConfig] : [], {});
  const reviewers = unique(names ?? backends.map(({ name }) => name))
    .map((name) => reviewerNamed(name, settings, context.env))
    .filter(({ skipped }) => names || !skipped);

  const rows = reviewers.map(async ({ name, backend, skipped }) => {
    const fixture = backend.isUserCommand || skipped ? undefined : doctorFixtures[backend.name];
    const detail = skipped?.reason ?? `it cannot be pointed at the scripted model; ${backend.caveat}`;
    const examination = fixture
      ? await withContext(context, (own) => examine(backend.name, fixture, own))
      : { version: null, checks: forEachCheck(() => ({ result: 'not proven', detail })) };
    return { name, tested_version: backend.testedVersion, ...examination };
  });
  const [examined, sandbox] = await Promise.all([Promise.all(rows), diagnoseSandbox(settings.sandbox, context)]);
  return { version: 1, reviewers: examined, sandbox };
}

export const diagnosisText = ({ reviewers, sandbox }: Diagnosis) =>
  `${reviewersText(reviewers)}\n${sandboxText(sandbox)}`;

function reviewersText(reviewers: Diagnosis['reviewers']): string {
  if (reviewers.length === 0) {
    return 'No reviewer CLI is installed, so nothing is proven. `adversarial-review detect` says how to get one.\n';
  }
  const rows = reviewers.map(({ name, version, checks }) => [
    name,
    versionNumber(version),
    ...DOCTOR_CHECKS.map((check) => (checks[check].result === 'fail' ? 'FAIL' : checks[check].result)),
  ]);
  const details = reviewers.flatMap(({ name, checks }) => {
    const checksByDetail = groupBy(DOCTOR_CHECKS, (check) => checks[check].detail);
    checksByDetail.delete('');
    return [...checksByDetail].map(([detail, which]) => {
      const label = which.length === DOCTOR_CHECKS.length ? name : [name, ...which].join(', ');
      return `${label}: ${detail}`;
    });
  });
  return tableWithNotes([['CLI', 'version', ...DOCTOR_CHECKS], ...rows], details);
}
