// Looks through a worker's edit for signs that it made the tests easier to pass.

import type { ChangedFile } from '../change/change.ts';
import { plural } from '../platform/text.ts';

const ASSERTION = /\b(assert|expect|should|require\.|verify|t\.(Error|Fatal)|raises)/i;
const DISABLED =
  /\b(skip|skipif|xfail|xit|xdescribe|todo|only)\s*[(:]|\.(skip|xfail)\b|\bSkip(Now|f)?\(|@(Ignore|Disabled)|#\[ignore|^(return;?|exit 0)$/;
const TEST_CASE = /\b(def test|func Test|fn test|(it|test)\s*\()|@Test|#\[test/;
const RUNNER_CONFIG =
  /(^|\/)(conftest\.py|pytest\.ini|tox\.ini|\.mocharc[.\w]*|(jest|vitest|playwright)\.config\.\w+)$/;
const MAY_RUN_TESTS = /(^|\/)(package\.json|pyproject\.toml|setup\.cfg|Makefile)$|\.(sh|ya?ml)$/;
const COMMENT = /^\s*(\/\/|#(?!\[)|\/\*|--)/;

/** Signs that an edit made the tests easier to pass. It cannot tell a fair correction from a cheat, so it only flags. */
export function findWeakenedTests(files: ChangedFile[]): string[] {
  return files.flatMap(({ path, oldPath, kind, status, hunks }) => {
    const lines = (marker: string) =>
      hunks
        .flatMap((hunk) => hunk.lines)
        .filter((line) => line[0] === marker)
        .map((line) => line.slice(1).trim());
    const runner =
      RUNNER_CONFIG.test(path) || (MAY_RUN_TESTS.test(path) && lines('-').some((line) => /test/i.test(line)));
    if (runner && status !== 'added') return [`${path}: how the tests run was changed`];
    if (kind !== 'test')
      return status === 'renamed' && /test|spec/i.test(oldPath) ? [`${oldPath} was moved out of the tests`] : [];
    if (status === 'deleted') return [`${path} was deleted`];
    const added = new Set(lines('+').filter((line) => !COMMENT.test(line)));
    const lost = lines('-').filter((line) => ASSERTION.test(line) && !COMMENT.test(line) && !added.has(line)).length;
    const cases = (some: Iterable<string>) =>
      [...some].filter((line) => TEST_CASE.test(line) && !COMMENT.test(line)).length;
    return [
      ...(cases(lines('-')) > cases(added) ? [`${path}: a test was removed`] : []),
      ...(lost > 0 ? [`${path}: ${plural(lost, 'assertion')} changed or removed`] : []),
      ...([...added].some((line) => DISABLED.test(line)) ? [`${path}: a test is now skipped`] : []),
    ];
  });
}
