// Sorts changed files into kinds, such as source, test or lockfile. A file's kind decides how early reviewers are sent
// it.

import type { FileKind } from '../../schemas/report.ts';
import type { ChangedFile, FileEntry } from './change.ts';
import { globMatcher } from './globs.ts';
import { isUnder } from './named-paths.ts';

const CODE_EXTENSIONS =
  'c cc cpp cxx h hpp cs go rs java kt scala swift m js jsx mjs cjs ts tsx mts cts vue svelte py rb php pl lua ex exs dart sh bash zsh ps1 bat sql html'.split(
    ' ',
  );

const CODE = new RegExp(String.raw`\.(${CODE_EXTENSIONS.join('|')})$`, 'i');

const BUILD_FILE = /\.(json|ya?ml)$|(^|\/)(Makefile|Dockerfile|Jenkinsfile|configure)$/i;

/** Whether a file of this name is run or obeyed, and so is text whatever git thinks. */
export const isCode = (path: string) => CODE.test(path) || BUILD_FILE.test(path);

// The first that matches counts.
const BY_PATH: [FileKind, RegExp][] = [
  [
    'lockfile',
    /(^|\/)([\w.-]+\.lock|package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum|packages\.lock\.json|[\w.-]*gradle\.lockfile)$/,
  ],
  ['vendored', /(^|\/)(vendor|vendored|node_modules|third[_-]?party|bower_components|Pods)\//],
  ['minified', /[.-]min\.(js|mjs|css)$|\.(js|mjs|css)\.map$/],
  ['generated', /(^|\/)(dist|__generated__|generated)\/|\.(pb\.go|pb\.cc|generated\.\w+|snap)$|_pb2(_grpc)?\.py$/],
  [
    'test',
    /(^|\/)(tests?|specs?|__tests__|testdata|fixtures|e2e)\/|[._-](test|spec)\.\w+$|(^|\/)test_[^/]*$|Tests?\.(java|kt|cs|swift)$/,
  ],
];
const CONFIG =
  /\.(json|jsonc|ya?ml|toml|ini|cfg|conf|xml|properties|gradle|mod)$|(^|\/)(\.[^/]+|Dockerfile[^/]*|Makefile|CMakeLists\.txt|requirements[^/]*\.txt)$/i;
const DOCS = /\.(md|mdx|rst|adoc|txt)$|(^|\/)(docs?\/|(README|LICEN[CS]E|CHANGELOG|NOTICE|AUTHORS)$)/i;

// The order in which files are sent. When there is no room for all of them, the last are left out.
const RISK_ORDER: Partial<Record<FileKind, number>> = {
  source: 0,
  test: 1,
  config: 1,
  docs: 2,
  vendored: 3,
  minified: 3,
  generated: 4,
  lockfile: 5,
};

export const riskOf = ({ kind }: { kind: FileKind }) => RISK_ORDER[kind] ?? 0;

export const isHandWritten = (kind: FileKind) => ['source', 'test', 'config', 'docs'].includes(kind);

export const hasReviewableFiles = (files: ChangedFile[]) => files.some(({ kind }) => kind !== 'excluded');

type KindRules = { exclude: string[]; include: string[]; generated: ReadonlySet<string>; paths?: string[] };

/** The content has no say. If a marker comment or a long line counted, a change could have its own code sent last. */
export function createClassifier({
  exclude,
  include,
  generated,
  paths = ['.'],
}: KindRules): (file: FileEntry) => FileKind {
  const [excluded, included] = [globMatcher(exclude), globMatcher(include)];
  const kindOf = (path: string): FileKind => {
    if (excluded(path) || !paths.some((named) => isUnder(named, path))) return 'excluded';
    if (included(path)) return 'source';
    if (generated.has(path)) return 'generated';
    const kind = BY_PATH.find(([, pattern]) => pattern.test(path))?.[0];
    if (kind || CODE.test(path)) return kind ?? 'source';
    return CONFIG.test(path) ? 'config' : DOCS.test(path) ? 'docs' : 'source';
  };
  // A rename cannot make hand-written code count as generated, or move a file out of the review.
  return ({ path, oldPath, status }) => {
    const [kind, before] = [kindOf(path), status === 'renamed' ? kindOf(oldPath) : undefined];
    return before && (kind === 'excluded' || (isHandWritten(before) && !isHandWritten(kind))) ? before : kind;
  };
}
