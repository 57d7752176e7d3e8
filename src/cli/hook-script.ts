// Adds our lines to the text of a pre-push hook, and takes them out again.

const BEGIN =
  '# adversarial-review: begin. `git push --no-verify` skips it, and `install --hook pre-push --remove` removes it.';
const END = '# adversarial-review: end';
const BLOCK = /^# adversarial-review: begin[^]*?^# adversarial-review: end\n/m;

// The line that earlier releases wrote, or told the user to add. One that does anything else is the user's own.
const OWN_LINE =
  /^(?:# Reviews the commits that are being pushed.*\n)?(?:exec )?(adversarial-review pre-push[^|&;#\\\n]*?)(?: *\|\| *exit.*)?(?:\n|$)/m;

export const EMPTY_HOOK = '#!/bin/sh\n';

/** A hook that is no shell script is moved to a name with this ending, and run by `RUNS_ORIGINAL`. */
export const ORIGINAL = '.original';

export const RUNS_ORIGINAL = `${EMPTY_HOOK}[ ! -x "$0${ORIGINAL}" ] || exec "$0${ORIGINAL}" "$@"\n`;

export const isShellScript = (text: string) => /^#!.*[/ ](ba|da|k|z)?sh( .*)?\n/.test(text);

/** Git gives a hook the refs on stdin, and only once. So our lines read them, and give them back to the rest of the hook. */
export function withOurLines(hook: string): string {
  if (BLOCK.test(hook)) return hook;
  const command = OWN_LINE.exec(hook)?.[1] ?? 'adversarial-review pre-push "$@"';
  const block = `${BEGIN}
pushed_refs=$(cat)
printf '%s\\n' "$pushed_refs" | ${command} || exit
[ -z "$pushed_refs" ] || exec <<END_OF_REFS
$pushed_refs
END_OF_REFS
${END}
`;
  return withoutOurLines(hook).replace('\n', () => `\n${block}`);
}

export const withoutOurLines = (hook: string) => hook.replace(BLOCK, '').replace(OWN_LINE, '');
