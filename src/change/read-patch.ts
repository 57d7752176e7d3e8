// Parses a patch as a user saved it, and refuses one that is cut off or is no patch at all.

import type { Warning } from '../../schemas/warning.ts';
import { UsageError } from '../platform/errors.ts';
import type { FileDiff } from './change.ts';
import { parseDiff } from './parse-diff.ts';

/** The sections of a patch as a user saved it. A series can hold several for one file. */
export function readPatch(saved: string): { sections: FileDiff[]; warnings: Warning[] } {
  const text = withoutEditorMarks(saved);
  if (/^diff --(cc|combined) /m.test(text))
    throw new UsageError('the patch is a combined diff of a merge; diff against one parent');
  const lastSection = text.slice(text.lastIndexOf('\ndiff ') + 1).trimEnd();
  if (/(^|\n)--- .*\n\+\+\+ .*$/.test(lastSection) && !/^@@ /m.test(lastSection)) {
    throw new UsageError('the patch is cut off before its first hunk; make it again with git diff');
  }
  const sections = parseDiff(text.replace(/^GIT binary patch$/gm, 'Binary files differ'));
  if (sections.length === 0 && text.trim()) {
    throw new UsageError('that is not a patch; make one with `git diff --no-color`, `git format-patch` or `diff -u`');
  }
  // `diff -r` only mentions these, in lines that belong to no section.
  const mentions = sections.some(({ binary }) => binary) ? /^Only in .*/gm : /^(Only in|Binary files) .*/gm;
  const lines = text.match(mentions);
  return { sections, warnings: lines ? [{ code: 'patch_without_content', lines }] : [] };
}

/** Among other line ends, a lone CR is content. Spaces after the last hunk would be read as one context line too many. */
function withoutEditorMarks(saved: string): string {
  const text = saved.replaceAll(saved.includes('\n') ? '\r\n' : '\r', '\n');
  const end = text.indexOf('\n', text.trimEnd().length);
  return end < 0 ? text : text.slice(0, end) + text.slice(end).replace(/[ \t]/g, '');
}
