import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { UsageError } from '../platform/errors.ts';
import { decode } from '../platform/read-text.ts';
import type { Source } from './change.ts';

const TABLE_ROW = /^[ \t]*\|[ \t]*`?tracker_repo`?[ \t]*\|[ \t]*`?([\w.-]+\/[\w.-]+)`?[ \t]*\|/m;
const KEY_LINE = /^[ \t]*tracker_repo:[ \t]*["'`]?([\w.-]+\/[\w.-]+)/m;

/** A Magpie project's tracker holds undisclosed security reports, and reviewers can read the whole tree. */
export async function refuseTracker({ repository, warnings }: Source, allowed = false): Promise<void> {
  if (!repository) return;
  const project = await readFile(join(repository.root, '.apache-magpie-overrides/project.md')).then(decode, () => '');
  const slug = (TABLE_ROW.exec(project) ?? KEY_LINE.exec(project))?.[1];
  if (!slug) return;
  const origin = (await repository.git.maybe(['remote', 'get-url', 'origin'])) ?? '';
  const originSlug = origin
    .replace(/(\.git)?\/?$/i, '')
    .split(/[/:]/)
    .slice(-2)
    .join('/');
  if (originSlug.toLowerCase() !== slug.toLowerCase()) return;
  if (!allowed) {
    throw new UsageError(
      `this is a checkout of the project's private tracker ${slug}; review elsewhere, or pass --allow-tracker-checkout`,
    );
  }
  warnings.push(`reviewing in a checkout of the private tracker ${slug}, whose files the reviewers can read`);
}
