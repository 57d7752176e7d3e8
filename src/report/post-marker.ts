// Each posted text ends in a hidden record of the findings in it, by which a later post knows what not to repeat.
import * as z from 'zod';
import { at, json, jsonLines, textAt } from '../../backends/json.ts';
import type { Finding, PullRequest } from '../../schemas/report.ts';
import { recognise, traceOf, traceSchema } from '../findings/recognise.ts';
import { type GhPlace, gh, ghFailure } from '../forge/github/gh.ts';

const recordSchema = z.object({ version: z.literal(1), summary: z.string(), findings: z.array(traceSchema) });

export function record(findings: Finding[], summary = ''): string {
  const content: z.infer<typeof recordSchema> = { version: 1, summary, findings: findings.map(traceOf) };
  return `<!-- adversarial-review ${Buffer.from(JSON.stringify(content)).toString('base64')} -->`;
}

/** What we have already said on a pull request. */
export async function readPosted({ repo, number }: PullRequest, place: GhPlace) {
  const list = async (what: string) => {
    const result = await gh(
      ['api', '--paginate', `repos/${repo}/pulls/${number}/${what}?per_page=100`, '--jq', '.[] | {body, user}'],
      place,
    );
    if (result.exit !== 0) throw ghFailure(`read the ${what} of pull request ${number}`, result);
    return jsonLines(result.stdout.toString());
  };
  const [reviews, comments, user] = await Promise.all([list('reviews'), list('comments'), gh(['api', 'user'], place)]);
  // Anyone can paste a record, to keep a finding from being posted. A workflow's token has no user, and posts as a bot.
  const me = textAt(json(user.stdout.toString()), 'login');
  const isOurs = (post: unknown) => (me ? (textAt(post, 'user.login') ?? me) === me : at(post, 'user.type') !== 'User');
  const records = [...reviews, ...comments].filter(isOurs).flatMap((post) => {
    // Only the last line: a reviewer's words stand before it.
    const encoded =
      /^<!-- adversarial-review (\S+) -->$/.exec(textAt(post, 'body')?.trimEnd().split('\n').at(-1) ?? '')?.[1] ?? '';
    return recordSchema.safeParse(json(Buffer.from(encoded, 'base64').toString())).data ?? [];
  });
  return {
    summaries: records.map(({ summary }) => summary),
    unposted(findings: Finding[]): Finding[] {
      const known = recognise(
        records.flatMap((one) => one.findings),
        findings.map(traceOf),
      );
      return findings.filter((_, index) => !known.has(index));
    },
  };
}
