// Writes the text of one finding as it is posted, and its inline comment if the diff has a place for it.

import type { KnownFinding } from '../../schemas/ledger.ts';
import type { Marker } from '../../schemas/marker.ts';
import type { Finding, Suggestion } from '../../schemas/report.ts';
import { linesOfEdit } from '../findings/suggestions/edit.ts';
import type { Forge, InlineComment } from '../forge/forge.ts';
import { MASK } from '../platform/secrets.ts';
import { findingMarkdown } from '../report/formats/markdown.ts';
import { type DiffFile, type FoundLine, findLine } from './diff-lines.ts';
import { disarm, hasTrigger } from './disarm.ts';
import { writeMarker } from './marker.ts';

/** `text` is for the review's body, where the finding goes if it is not posted as `inline`. */
export type WrittenFinding = {
  id: string;
  text: string;
  known: KnownFinding[];
  inline?: InlineComment;
  isFolded?: boolean;
};

export function writeFinding(
  finding: Finding,
  marker: Pick<Marker, 'sequence' | 'known'>,
  diff: DiffFile[],
  forge: Forge,
): WrittenFinding {
  const text = describe(finding);
  const found = findLine(diff, finding);
  const written = { id: finding.id, text, known: marker.known };
  if (!found) return written;

  const { block, replaces } = (finding.suggestion && suggestionBlock(finding.suggestion, found, forge)) ?? {};
  const parts = block
    ? [describe({ ...finding, suggestion: undefined }), '**suggestion (not tested):**', block]
    : [text];
  const body = [...parts, writeMarker(marker)].join('\n\n');
  const { path, oldPath, oldLine, newLine } = found.line;
  const fits = body.length <= forge.limits.bodyLength;
  return { ...written, inline: fits ? { path, oldPath, oldLine, newLine, replaces, body } : undefined };
}

// The forge shows the code itself, and a few lines out of a private key would not be recognised as a secret.
const describe = (finding: Finding) => disarm(findingMarkdown({ ...finding, excerpt: null }));

// Control characters other than a tab or a line end, and characters that are invisible or reorder a line.
const HIDDEN_CHARACTER = /(?![\t\n])[\p{Cc}\p{Cf}\u2028\u2029]/u;

/**
 * One click commits such a block as it stands. So it is offered only over exactly the lines that it was written for, and
 * only if posting need not alter it. Any other suggestion is shown as a diff.
 */
function suggestionBlock(suggestion: Suggestion, { line, hunk }: FoundLine, forge: Forge) {
  const { file, line: first } = suggestion;
  const { before: oldLines, after } = linesOfEdit(suggestion);
  const last = first + oldLines.length - 1;
  const inDiff = hunk.filter(({ newLine }) => newLine !== null && newLine >= first && newLine <= last);
  const isInPlace =
    file === line.path && inDiff.includes(line) && inDiff.map(({ text }) => text).join('\n') === oldLines.join('\n');
  const code = after.map((text) => `${text}\n`).join('');
  const isSafe = !hasTrigger(code) && !HIDDEN_CHARACTER.test(code) && !code.includes(MASK) && !code.includes('```');
  if (!isInPlace || !isSafe || !forge.suggestionTag || line.newLine === null) return undefined;
  const tag = forge.suggestionTag(line.newLine - first, last - line.newLine);
  return tag ? { block: `\`\`\`${tag}\n${code}\`\`\``, replaces: { first, last } } : undefined;
}
