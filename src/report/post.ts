// `--post`: posts a report on its pull request as one review, with findings inline where the diff shows their line.

import type { Finding, Report } from '../../schemas/report.ts';
import { fingerprintOf, recognise } from '../findings/recognise.ts';
import { forgeFor } from '../forge/index.ts';
import type { Context } from '../platform/context.ts';
import { deadline, MINUTE } from '../platform/deadline.ts';
import { digest } from '../platform/digest.ts';
import { UsageError } from '../platform/errors.ts';
import { maskSecrets } from '../platform/secrets.ts';
import { plural } from '../platform/text.ts';
import { appendixMarkdown, findingMarkdown, summaryMarkdown } from './formats/markdown.ts';
import { readMarker, writeMarker } from './post-marker.ts';

/** Returns a sentence that says what was posted. */
export async function postReport(unmasked: Report, given: Context): Promise<string> {
  const { pull_request: address, head } = unmasked.change ?? {};
  if (!address || !head) throw new UsageError('--post needs a review of a pull request: --target pr:N');
  const context = { ...given, signal: deadline(MINUTE, given.signal) };
  const forge = forgeFor(address.host);
  const { bodyLength, inlineComments } = forge.limits;
  const report = maskReport(unmasked);

  // Only our own comments count, or anyone could paste a marker to keep a finding from being posted.
  const markers = (await forge.listOwnComments(address, context)).flatMap((comment) => readMarker(comment) ?? []);
  const posted = recognise(
    markers.flatMap(({ findings }) => findings),
    report.findings.map(fingerprintOf),
  );
  const unposted = report.findings.filter((_, index) => !posted.has(index));
  const summary = digest([head, report.verdict, `${report.complete}`]);
  if (unposted.length === 0 && markers.some((marker) => marker.summary === summary)) {
    return `nothing new to post on pull request ${address.number}`;
  }

  const post = (inline: Finding[]) => {
    const inBody = unposted.filter((finding) => !inline.includes(finding));
    const body = reviewBody(report, inBody, posted.size, summary, bodyLength);
    const comments = inline.map((finding) => ({ ...finding, body: commentOn(finding) }));
    return forge.postReview(address, { commit: head, body, comments }, context);
  };
  const inline = unposted.filter((finding) => finding.in_diff && commentOn(finding).length <= bodyLength);
  if ((await post(inline.slice(0, inlineComments))) === 'inline_refused') await post([]);
  return `posted ${plural(unposted.length, 'finding')} on pull request ${address.number}`;
}

// The forge shows the code itself, and a few lines out of a private key would not be recognised as a secret.
const withoutExcerpt = (finding: Finding) => findingMarkdown({ ...finding, excerpt: null });

const commentOn = (finding: Finding) => `${withoutExcerpt(finding)}\n\n${writeMarker([finding])}`;

/** A finding that does not fit is left out whole, because cutting it could leave a code fence open. */
function reviewBody(report: Report, findings: Finding[], repeats: number, summary: string, limit: number): string {
  const shorten = (text: string) =>
    text.length <= limit / 4 ? text : `${text.slice(0, text.lastIndexOf('\n', limit / 4))}\n\n…`;
  const opening = shorten(summaryMarkdown(report));
  const closing = shorten(appendixMarkdown(report));
  let room = limit - opening.length - closing.length;
  const shown = findings.filter((finding) => {
    const { length } = commentOn(finding);
    if (length > room) return false;
    room -= length;
    return true;
  });
  const leftOut = findings.length - shown.length;
  const remarks = [
    ...(leftOut > 0 ? [`${plural(leftOut, 'more finding')} did not fit; see the report.`] : []),
    ...(repeats > 0 ? [`${plural(repeats, 'finding')} posted earlier still stand${repeats === 1 ? 's' : ''}.`] : []),
  ];
  return [opening, ...shown.map(withoutExcerpt), ...remarks, closing, writeMarker(shown, summary)].join('\n\n');
}

/** Every string is masked before it is rendered, because Markdown's escapes would hide a secret from the scan. */
const maskReport = (report: Report) =>
  JSON.parse(JSON.stringify(report), (_key, value: unknown) =>
    typeof value === 'string' ? maskSecrets(value) : value,
  ) as Report;
