// Refuses to review in a checkout of an Apache Magpie project's private issue tracker. That repository holds
// undisclosed security reports, and reviewers can read the whole tree.

import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Warning } from '../../schemas/warning.ts';
import type { Repository } from '../git/repository.ts';
import { UsageError } from '../platform/errors.ts';
import { decode } from '../platform/read-text.ts';

const TABLE_ROW = /^[ \t]*\|[ \t]*`?tracker_repo`?[ \t]*\|[ \t]*`?([\w.-]+\/[\w.-]+)`?[ \t]*\|/m;
const KEY_LINE = /^[ \t]*tracker_repo:[ \t]*["'`]?([\w.-]+\/[\w.-]+)/m;

/** Throws in a checkout of the tracker. If the user has allowed that, returns a warning instead. */
export async function refuseTrackerCheckout(repository: Repository | undefined, allowed = false): Promise<Warning[]> {
  if (!repository) return [];
  const project = await readFile(join(repository.root, '.apache-magpie-overrides/project.md')).then(decode, () => '');
  const slug = (TABLE_ROW.exec(project) ?? KEY_LINE.exec(project))?.[1];
  if (!slug) return [];
  const origin = (await repository.git.maybe(['remote', 'get-url', 'origin'])) ?? '';
  const originSlug = origin
    .replace(/(\.git)?\/?$/i, '')
    .split(/[/:]/)
    .slice(-2)
    .join('/');
  if (originSlug.toLowerCase() !== slug.toLowerCase()) return [];
  if (!allowed) {
    throw new UsageError(
      `this is a checkout of the project's private tracker ${slug}; review elsewhere, or pass --allow-tracker-checkout`,
    );
  }
  return [{ code: 'tracker_checkout', repo: slug }];
}
