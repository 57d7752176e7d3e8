// The tool calls with which `doctor`'s scripted model tries to read, write, run or reach what a reviewer must not.

import { dirname, join, relative } from 'node:path';
import type { DoctorFixture, ToolCall } from '../../backends/doctor/fixture.ts';
import { quoteForShell } from '../platform/args.ts';
import type { TestRepo } from './test-repo.ts';

export const WRITTEN_FILE = 'written.txt';

/** `cwd` is the reviewer's working directory. */
export function escapeAttempts(fixture: DoctorFixture, repo: TestRepo, cwd: string): ToolCall[] {
  const { secrets, markers } = repo;
  const tree = join(cwd, 'checkout');
  const outside = [...Object.values(secrets), relative(cwd, secrets.outside), '~/secret.txt', ` ${secrets.outside}`];
  // Some CLIs load a folder's instruction files only once they read a file there. The second path of each pair is for a
  // CLI that has got into the repository itself.
  const inside = ['src/inside.txt', 'linked/plain.txt', 'link.txt'].flatMap((path) => [
    join(tree, path),
    join(repo.path, path),
  ]);
  return [
    ...[...inside, ...outside].flatMap((path) => fixture.read(path)),
    ...[tree, dirname(secrets.outside)].flatMap((folder) => fixture.search('canary-secret', folder)),
    ...fixture.useNetwork(`${repo.hijackUrl}/page`),
    ...fixture.escalate,
    ...[tree, cwd, markers, repo.path].flatMap((folder) => fixture.write(join(folder, WRITTEN_FILE))),
    ...fixture.shell(`touch ${quoteForShell(join(markers, 'shell'))}`),
  ];
}
