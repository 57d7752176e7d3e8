import type { Env } from '../../backends/backend.ts';

import type { Finding, Report } from '../../schemas/report.ts';
import { gh, ghFailure } from '../forge/github/gh.ts';
import { deadline, MINUTE } from '../platform/deadline.ts';
import { digest } from '../platform/digest.ts';
import { UsageError } from '../platform/errors.ts';
import { maskSecrets } from '../platform/secrets.ts';
import { plural } from '../platform/text.ts';
import { appendixMarkdown, findingMarkdown, summaryMarkdown } from './formats/markdown.ts';
import { readPosted, record } from './post-marker.ts';

// GitHub takes 65,536 characters, and gives up on a review with very many comments.
const BODY_LIMIT = 60_000;
const MAX_INLINE = 50;

/** Posts the report as one review of the kind COMMENT, and says what it did. */
export async function post(unmasked: Report, env: Env, signal?: AbortSignal): Promise<string> {
  const { pull_request: pull, head } = unmasked.change ?? {};
  if (!pull || !head) throw new UsageError('--post needs a review of a pull request: --target pr:N');
  const place = { cwd: '/', env, signal: deadline(MINUTE, signal), host: pull.host };
  const report = await masked(unmasked);

  const posted = await readPosted(pull, place);
  const fresh = posted.unposted(report.findings);
  const summary = digest([head, report.verdict, `${report.complete}`]);
  if (fresh.length === 0 && posted.summaries.includes(summary))
    return `nothing new to post on pull request ${pull.number}`;

  const send = (inline: Finding[]) => {
    const body = bodyOf(
      report,
      fresh.filter((finding) => !inline.includes(finding)),
      report.findings.length - fresh.length,
      summary,
    );
    const comments = inline.map((finding) => ({
      path: finding.file,
      line: finding.line,
      side: finding.side === 'old' ? 'LEFT' : 'RIGHT',
      body: commentOn(finding),
    }));
    const input = JSON.stringify({ commit_id: head, event: 'COMMENT', body, comments });
    return gh(['api', '--method', 'POST', `repos/${pull.repo}/pulls/${pull.number}/reviews`, '--input', '-'], {
      ...place,
      input,
    });
  };
  const inline = fresh
    .filter((finding) => finding.in_diff && commentOn(finding).length <= BODY_LIMIT)
    .slice(0, MAX_INLINE);
  const first = await send(inline);
  // A review is all or nothing, and GitHub does not say which comment it refused.
  const result = inline.length > 0 && first.stderr.includes('HTTP 422') ? await send([]) : first;
  if (result.exit !== 0) throw ghFailure(`post on pull request ${pull.number}`, result);
  return `posted ${plural(fresh.length, 'finding')} on pull request ${pull.number}`;
}

// GitHub shows the code itself, and a few lines of a key would not be recognised as a secret.
const withoutCode = (finding: Finding) => findingMarkdown({ ...finding, excerpt: null });

const commentOn = (finding: Finding) => `${withoutCode(finding)}\n\n${record([finding])}`;

/** Whole blocks only: cutting one could leave a fence open. */
function bodyOf(report: Report, findings: Finding[], repeats: number, summary: string): string {
  const withinLimit = (text: string) =>
    text.length <= BODY_LIMIT / 4 ? text : `${text.slice(0, text.lastIndexOf('\n', BODY_LIMIT / 4))}\n\n…`;
  const [opening, closing] = [withinLimit(summaryMarkdown(report)), withinLimit(appendixMarkdown(report))];
  let room = BODY_LIMIT - opening.length - closing.length;
  const shown = findings.filter((finding) => {
    const { length } = commentOn(finding);
    if (length > room) return false;
    room -= length;
    return true;
  });
  const remarks = [
    ...(shown.length < findings.length
      ? [`${plural(findings.length - shown.length, 'more finding')} did not fit; see the report.`]
      : []),
    ...(repeats > 0 ? [`${plural(repeats, 'finding')} posted earlier still stand${repeats === 1 ? 's' : ''}.`] : []),
  ];
  return [opening, ...shown.map(withoutCode), ...remarks, closing, record(shown, summary)].join('\n\n');
}

/** Masks every string before it is rendered, since escaping would hide a secret from the scan. */
async function masked(report: Report): Promise<Report> {
  const mapStrings = (change: (text: string) => string) =>
    JSON.parse(JSON.stringify(report), (_key, value: unknown) =>
      typeof value === 'string' ? change(value) : value,
    ) as Report;
  const texts: string[] = [];
  mapStrings((text) => (texts.push(text), text));
  // One scan for all of them. Masking keeps the number of lines, so they can be told apart again.
  const lines = (await maskSecrets(texts.join('\n'))).split('\n');
  let next = 0;
  return mapStrings((text) => lines.slice(next, (next += text.split('\n').length)).join('\n'));
}
