// Matches paths against the globs of `--exclude`, `--include` and the tiers' path rules.
import picomatch from 'picomatch';

/** As in .gitignore, a glob without a slash matches at any depth, and a folder stands for its content. */
export function globMatcher(globs: string[]): (path: string) => boolean {
  const patterns = globs
    .map((glob) => (/\/./.test(glob) ? glob.replace(/^\.?\//, '') : `**/${glob}`).replace(/\/$/, ''))
    .flatMap((glob) => (glob ? [glob, `${glob}/**`] : []));
  // picomatch would read parentheses and bars as a regular expression. In a path, such as app/(shop), they are plain.
  const plain = patterns.map((pattern) =>
    pattern.replace(/\\.|[()|+]/g, (match) => (match.length > 1 ? match : `\\${match}`)),
  );
  const matches = matcherOf(plain);
  return (path) => matches(path);
}

/** Matches whole paths, from the top of the tree. */
export const matcherOf = (globs: string | string[]) => picomatch(globs, { dot: true, nonegate: true, noextglob: true });
