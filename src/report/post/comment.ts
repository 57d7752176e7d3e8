// Writes the text of one finding as it is posted, and its inline comment if the diff has a place for it.

import type { Finding, Suggestion } from '../../../schemas/report.ts';
import { fingerprintOf } from '../../findings/recognise.ts';
import type { Forge, InlineComment } from '../../forge/forge.ts';
import { MASK } from '../../platform/secrets.ts';
import { findingMarkdown } from '../formats/markdown.ts';
import { type DiffFile, type FoundLine, findLine, surroundingsOf } from './diff-lines.ts';
import { disarm, hasTrigger } from './disarm.ts';
import { type PostedFinding, writeMarker } from './marker.ts';

/** `text` is for the review's body, where the finding goes if it is not posted as `inline`. */
export type WrittenFinding = { text: string; record: PostedFinding; inline?: InlineComment };

export function writeFinding(finding: Finding, diff: DiffFile[], forge: Forge): WrittenFinding {
  const text = describe(finding);
  const found = findLine(diff, finding);
  if (!found) return { text, record: fingerprintOf(finding) };

  // A fault from before the change is still there when the change stops touching the lines around it.
  const surroundings = finding.preexisting ? undefined : surroundingsOf(found.hunk, found.hunk.indexOf(found.line));
  const record = { ...fingerprintOf(finding), surroundings };
  const { block, replaces } = (finding.suggestion && suggestionBlock(finding.suggestion, found, forge)) ?? {};
  const parts = block
    ? [describe({ ...finding, suggestion: undefined }), '**suggestion (not tested):**', block]
    : [text];
  const body = [...parts, writeMarker({ summary: '', findings: [record] })].join('\n\n');
  const { path, oldPath, oldLine, newLine } = found.line;
  const fits = body.length <= forge.limits.bodyLength;
  return { text, record, inline: fits ? { path, oldPath, oldLine, newLine, replaces, body } : undefined };
}

// The forge shows the code itself, and a few lines out of a private key would not be recognised as a secret.
const describe = (finding: Finding) => disarm(findingMarkdown({ ...finding, excerpt: null }));

// Control characters other than a tab or a line end, and characters that are invisible or reorder a line.
const HIDDEN_CHARACTER = /(?![\t\n])[\p{Cc}\p{Cf}\u2028\u2029]/u;

/**
 * One click commits such a block as it stands. So it is offered only over exactly the lines that it was written for, and
 * only if posting need not alter it. Any other suggestion is shown as a diff.
 */
function suggestionBlock({ file, line: first, before, after }: Suggestion, { line, hunk }: FoundLine, forge: Forge) {
  const oldLines = before.split(/\r?\n/);
  const last = first + oldLines.length - 1;
  const inDiff = hunk.filter(({ newLine }) => newLine !== null && newLine >= first && newLine <= last);
  const isInPlace =
    file === line.path && inDiff.includes(line) && inDiff.map(({ text }) => text).join('\n') === oldLines.join('\n');
  const code = after.replaceAll('\r\n', '\n');
  const isSafe = !hasTrigger(code) && !HIDDEN_CHARACTER.test(code) && !code.includes(MASK) && !code.includes('```');
  if (!isInPlace || !isSafe || !forge.suggestionTag || line.newLine === null) return undefined;
  const tag = forge.suggestionTag(line.newLine - first, last - line.newLine);
  return tag ? { block: `\`\`\`${tag}\n${code}\n\`\`\``, replaces: { first, last } } : undefined;
}
