// Renames the files that a coding CLI would load as instructions or settings, such as AGENTS.md, by adding a suffix.
// Reviewers can still read them in the snapshot, but no CLI obeys them.

import { backends } from '../../backends/index.ts';

export const INERT = '.inert';

// The last two would hide files from the reviewers' search tools.
const NAMES = [...backends.flatMap(({ autoLoadedFiles }) => autoLoadedFiles), '.ignore', '.rgignore'];
const ANY_NAME = NAMES.map((name) => name.replaceAll('.', String.raw`\.`)).join('|');

// A name that already has the suffix gets another, so that no two paths become one.
const LOADED = new RegExp(String.raw`(?<=^|/)(${ANY_NAME})(\.inert)*(?=/|$)`, 'giu');
const RENAMED = new RegExp(String.raw`(?<=^|/)((?:${ANY_NAME})(?:\.inert)*)\.inert(?=/|$)`, 'giu');

/** Where a file lies in the snapshot: it can be read there, but no CLI will obey it. */
export const toSnapshotPath = (path: string) => path.replace(LOADED, `$&${INERT}`);

export const toRealPath = (path: string) => path.replace(RENAMED, '$1');
