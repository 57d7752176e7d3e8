// Collects the findings of all seats, checks each against the code, and merges those that describe one problem.

import type { Finding, ReviewerFinding, SetAside } from '../../schemas/report.ts';
import type { DrawnPersona } from '../plan/draw-personas.ts';
import { principleOf } from '../plan/roles.ts';
import { anchorAt } from './anchor.ts';
import type { ReviewedCode } from './locate.ts';
import { mergeLocated } from './merge.ts';
import type { RawFinding } from './read-finding.ts';
import { findingsOf, type ReviewResult } from './read-seat-reply.ts';
import { toSuggestion } from './suggestions/suggestion.ts';
import { createSyntaxCheck, type SyntaxCheck } from './suggestions/syntax.ts';
import type { LocatedFinding } from './to-finding.ts';

/** The findings that stand, and those that were set aside with a reason. */
export type FindingSet = { findings: Finding[]; setAside: SetAside[] };

/** Findings that could be read from a failed seat count too. */
export async function collectFindings(results: ReviewResult[], reviewed: ReviewedCode): Promise<FindingSet> {
  const isSound = createSyntaxCheck();
  const kept: LocatedFinding[] = [];
  const uncited: LocatedFinding[] = [];
  for (const result of results) {
    for (const finding of findingsOf(result)) {
      const located = await toLocated(finding, result, reviewed, isSound);
      (result.seat.role.drawn && !located.report.citation ? uncited : kept).push(located);
    }
  }
  const reason = "it cites none of its persona's principles";
  return {
    findings: mergeLocated(kept),
    setAside: mergeLocated(uncited).map((finding) => ({ ...finding, why: 'uncited', reason })),
  };
}

async function toLocated(
  { principle, related: pointers = [], proposal, preexisting, ...finding }: RawFinding,
  { seat, vendor }: ReviewResult,
  { locator, code }: ReviewedCode,
  isSound: SyntaxCheck,
): Promise<LocatedFinding> {
  const { reviewer, role, part } = seat;
  const { place, quoteFound } = locator.locate(finding);
  const { file, line, location } = place;
  const misquoted = finding.quote && !quoteFound && location !== 'not_found';
  const note = [finding.note, misquoted && 'its quote is not in the code'].filter(Boolean).join('; ');
  const related = pointers
    .map((pointer) => locator.locate(pointer).place)
    .flatMap((other) => (other.excerpt && other.line !== null ? { file: other.file, line: other.line } : []));
  const report = {
    reviewer: reviewer.name,
    ...finding,
    ...(note && { note }),
    ...(related.length > 0 && { related }),
    ...(proposal && (await toSuggestion(proposal, place, locator.read(file), isSound))),
    ...(preexisting && location === 'unchanged' && !misquoted && { preexisting }),
    file,
    line,
    vendor,
    role: role.name,
    part,
    anchor: anchorAt(place, code),
  };
  return { place, report: { ...report, ...(role.drawn && principle && cite(role.drawn, principle)) } };
}

function cite({ persona, pool }: DrawnPersona, id: string): Pick<ReviewerFinding, 'principle' | 'citation'> {
  const principle = principleOf(persona, id);
  if (!principle) return { principle: id };
  const { text, source } = principle;
  return {
    principle: principle.id,
    citation: { persona: persona.name, text, url: source.url, unverified: pool === 'scouted' },
  };
}
