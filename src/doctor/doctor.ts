import type { Env } from '../../backends/backend.ts';
import { backends } from '../../backends/index.ts';
import { readUserConfig } from '../config/config-file.ts';
import { settle } from '../config/settings.ts';
import { groupBy, unique } from '../platform/lists.ts';
import { table } from '../platform/terminal.ts';
import { oneLine, printable } from '../platform/text.ts';
import { refuseRecursion } from '../reviewers/environment.ts';
import { type Reviewer, reviewerNamed } from '../reviewers/select.ts';
import { CHECKS, type Examination, eachCheck, examine } from './examine.ts';

export type Diagnosis = { version: 1; reviewers: ({ name: string; tested_version: string | null } & Examination)[] };

/** Puts the named CLIs, or else all that are installed, to the test. No login is used and no token is spent. */
export async function doctor(names: string[] | undefined, env: Env, signal?: AbortSignal): Promise<Diagnosis> {
  refuseRecursion(env);
  const userConfig = await readUserConfig(env);
  const settings = settle(userConfig ? [userConfig] : [], {});
  const reviewers = unique(names ?? backends.map(({ name }) => name))
    .map((name) => reviewerNamed(name, settings, env))
    .filter(({ excused }) => names || !excused);

  const rowOf = async ({ name, backend, excused }: Reviewer) => {
    const detail = excused?.reason ?? `it cannot be pointed at the scripted model; ${backend.caveat}`;
    const unproven = { version: null, checks: eachCheck(() => ({ result: 'not proven', detail })) };
    return {
      name,
      tested_version: backend.testedVersion,
      ...(backend.trial && !excused ? await examine(backend, backend.trial, env, signal) : unproven),
    };
  };
  return { version: 1, reviewers: await Promise.all(reviewers.map(rowOf)) };
}

export function diagnosisText({ reviewers }: Diagnosis): string {
  if (reviewers.length === 0)
    return 'No reviewer CLI is installed, so nothing is proven. `adversarial-review detect` says how to get one.\n';
  const rows = reviewers.map(({ name, version, checks }) => [
    name,
    /\d+(\.\d+)+/.exec(version ?? '')?.[0] ?? '-',
    ...CHECKS.map((check) => (checks[check].result === 'fail' ? 'FAIL' : checks[check].result)),
  ]);
  const details = reviewers.flatMap(({ name, checks }) =>
    [
      ...groupBy(
        CHECKS.filter((check) => checks[check].detail),
        (check) => checks[check].detail,
      ),
    ].map(
      ([detail, alike]) =>
        `\n${name}${alike.length === CHECKS.length ? '' : `, ${alike.join(', ')}`}: ${oneLine(detail)}`,
    ),
  );
  return printable(
    table([['CLI', 'version', ...CHECKS], ...rows]) + details.join('') + (details.length > 0 ? '\n' : ''),
  );
}
