// Matches paths against the globs of `--exclude`, `--include` and the tiers' path rules.
import picomatch from 'picomatch';

/** As in .gitignore, a glob without a slash matches at any depth, and a folder stands for its content. */
export function globMatcher(globs: string[]): (path: string) => boolean {
  const patterns = globs
    .map((glob) => (/\/./.test(glob) ? glob.replace(/^\.?\//, '') : `**/${glob}`).replace(/\/$/, ''))
    .flatMap((glob) => (glob ? [glob, `${glob}/**`] : []));
  const matches = picomatch(patterns, { dot: true, nonegate: true });
  return (path) => matches(path);
}
