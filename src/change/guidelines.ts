// Reads the project's guidelines for reviewers. They come from the trunk only, so that a change cannot write the rules
// that it is judged by.

import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { Config } from '../../schemas/config.ts';
import type { Warning } from '../../schemas/warning.ts';
import { readFilesAt } from '../git/blobs.ts';
import type { Git } from '../git/git.ts';
import { splitArgs } from '../platform/args.ts';
import { foldersAbove, staysInTree } from '../platform/files.ts';
import { byText, groupBy, unique, uniqueBy } from '../platform/lists.ts';
import { decode } from '../platform/read-text.ts';
import type { Guideline } from './change.ts';
import { globMatcher, matcherOf } from './globs.ts';
import { importsIn, readScope } from './guideline-text.ts';

// What codex, claude, gemini, grok and copilot read: in any folder, at the top, and as folders of rules.
const IN_ANY_FOLDER = splitArgs('REVIEW.md AGENTS.md AGENTS.override.md AGENT.md CLAUDE.md GEMINI.md');
const AT_THE_TOP = splitArgs(
  '.claude/CLAUDE.md .github/copilot-instructions.md .claude/rules/**/*.md .grok/rules/*.md .github/instructions/**/*.instructions.md',
);

const MAX_IMPORT_DEPTH = 5;
const MAX_FILES = 200;

/** `file` may be a glob. With `paths`, it counts only for changes to those. */
type Entry = { file: string; paths?: string[] };

export async function readGuidelines(
  git: Git,
  commit: string | null,
  reviewedPaths: string[],
  configured: Config['guidelines'],
): Promise<{ guidelines: Guideline[]; warnings: Warning[] }> {
  const folders = unique(reviewedPaths.flatMap(foldersAbove)).sort((a, b) => a.length - b.length || byText(a, b));
  const applies = ({ paths }: { paths?: string[] }) => !paths || reviewedPaths.some(globMatcher(paths));
  const named = configured
    ?.map((entry): Entry => (typeof entry === 'string' ? { file: entry } : entry))
    .map((entry) => ({ ...entry, file: posix.normalize(entry.file) }))
    .filter(applies);
  // A list in the config takes the place of the usual files, but a folder's own REVIEW.md still counts.
  const [usualFolders, usualNames] = configured
    ? [folders.filter((folder) => folder !== '.' && configured.length > 0), ['REVIEW.md']]
    : [folders, IN_ANY_FOLDER];
  const usual = usualFolders.flatMap((folder) => usualNames.map((name) => posix.join(folder, name)));
  const listed = commit ? await expandGlobs(git, commit, named ?? AT_THE_TOP.map((file) => ({ file }))) : [];
  const inFolders = usual.map((file) => ({ file }));
  const wanted = named ? [...listed, ...inFolders] : [...inFolders, ...listed];
  const { guidelines, found } = commit
    ? await readWithImports(git, commit, wanted, applies)
    : { guidelines: [], found: [] };

  const isFound = ({ file }: Entry) => found.includes(file) || found.some((path) => matcherOf(file)(path));
  const missing = (named ?? []).filter((entry) => !isFound(entry)).map(({ file }) => file);
  // CLAUDE.md is often a link to AGENTS.md, or a copy of it.
  const distinct = uniqueBy(guidelines, ({ path, text, paths }) =>
    JSON.stringify([posix.dirname(path), paths, text]),
  ).filter(({ text }) => text);
  const warnings: Warning[] = missing.length > 0 ? [{ code: 'guidelines_missing', paths: missing }] : [];
  if (distinct.length > MAX_FILES) warnings.push({ code: 'section_cut', section: 'guidelines' });
  return { guidelines: distinct.slice(0, MAX_FILES), warnings };
}

async function expandGlobs(git: Git, commit: string, entries: Entry[]): Promise<Entry[]> {
  const globs = entries.map(({ file }) => picomatch.scan(file)).filter(({ isGlob }) => isGlob);
  if (globs.length === 0) return entries;
  const folders = unique(globs.map(({ base }) => base || '.'));
  const paths = await git.list([
    ...splitArgs('--literal-pathspecs ls-tree -r -z --name-only'),
    commit,
    '--',
    ...folders,
  ]);
  return entries.flatMap((entry) => {
    const matches = matcherOf(entry.file);
    return unique([entry.file, ...paths.filter((path) => matches(path))]).map((file) => ({ ...entry, file }));
  });
}

/** `found` also has the files that are there but are about other paths. An import has the scope of the file that names it. */
async function readWithImports(git: Git, commit: string, entries: Entry[], applies: (entry: Entry) => boolean) {
  const guidelines: Guideline[] = [];
  const found: string[] = [];
  let wanted = entries;
  for (let depth = 0; depth <= MAX_IMPORT_DEPTH && wanted.length > 0; depth++) {
    const files = await readFilesAt(git, commit, unique(wanted.map(({ file }) => file)));
    const level: Guideline[] = [];
    for (const [file, named] of groupBy(wanted, (entry) => entry.file)) {
      const given = named.every(({ paths }) => paths) ? unique(named.flatMap(({ paths = [] }) => paths)) : undefined;
      const bytes = files.get(file);
      if (!bytes) continue;
      found.push(file);
      const { text, paths = given } = await readScope(decode(bytes).replace(/\r\n?/g, '\n').trim());
      if (applies({ file, paths })) level.push({ path: file, text, ...(paths && { paths }) });
    }
    guidelines.push(...level);
    wanted = level
      .flatMap(({ path, text, paths }) =>
        importsIn(text).map((name) => ({ file: posix.join(posix.dirname(path), name), paths })),
      )
      .filter(({ file }) => staysInTree(file) && !found.includes(file))
      .slice(0, MAX_FILES);
  }
  return { guidelines, found };
}
