// Sorts changed files into kinds, such as source, test or lockfile. A file's kind decides how early reviewers are sent
// it.

import type { FileKind } from '../../schemas/report.ts';
import type { FileDiff } from './change.ts';
import { globMatcher } from './globs.ts';

const CODE_EXTENSIONS =
  'c cc cpp cxx h hpp cs go rs java kt scala swift m js jsx mjs cjs ts tsx mts cts vue svelte py rb php pl lua ex exs dart sh bash zsh ps1 bat sql html'.split(
    ' ',
  );

const CODE = new RegExp(String.raw`\.(${CODE_EXTENSIONS.join('|')})$`, 'i');

const BUILD_FILE = /\.(json|ya?ml)$|(^|\/)(Makefile|Dockerfile|Jenkinsfile|configure)$/i;
const BINARY =
  /\.(png|jpe?g|gif|webp|avif|ico|icns|bmp|tiff?|pdf|woff2?|[ot]tf|eot|mp[34]|wav|ogg|webm|mov|zip|t?gz|bz2|xz|zst|jar|wasm|bin|dat|db|sqlite3?|docx|xlsx|pptx)$/i;

/** Whether a file of this name is run or obeyed, and so is text whatever git thinks. */
export const isCode = (path: string) => CODE.test(path) || BUILD_FILE.test(path);

export const isKnownBinary = (path: string) => BINARY.test(path);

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

/** Vendored code and the like: sent if there is room, and no gap if there is not. */
export const isBulk = (kind: FileKind) => ['vendored', 'minified', 'generated', 'lockfile'].includes(kind);

export const isOnlyListed = (kind: FileKind) => kind === 'binary' || kind === 'excluded';

export const mustBeRead = (kind: FileKind) => !isBulk(kind) && !isOnlyListed(kind);

export type KindRules = { exclude: string[]; include: string[]; generated: ReadonlySet<string> };

/** The content has no say. If a marker comment or a long line counted, a change could have its own code skipped. */
export function createClassifier({ exclude, include, generated }: KindRules): (file: FileDiff) => FileKind {
  const [excluded, included] = [globMatcher(exclude), globMatcher(include)];
  return ({ path, binary, withheld }) => {
    if (excluded(path)) return 'excluded';
    if (binary && !(withheld && isCode(path))) return 'binary';
    if (included(path)) return 'source';
    if (generated.has(path)) return 'generated';
    const kind = BY_PATH.find(([, pattern]) => pattern.test(path))?.[0];
    if (kind || CODE.test(path)) return kind ?? 'source';
    return CONFIG.test(path) ? 'config' : DOCS.test(path) ? 'docs' : 'source';
  };
}
