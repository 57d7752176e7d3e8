// Measures several ways of asking one model for a review, on public changes. It calls a real model.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { splitArgs } from '../../../src/platform/args.ts';
import { digest } from '../../../src/platform/digest.ts';
import { messageOf } from '../../../src/platform/errors.ts';
import { askBesideTree, type Case, caseName, checkClones, diffOf, expertComments, selectCases } from './cases.ts';
import { judgePrompt, readJudgement } from './judge.ts';
import { formatScores, type Result } from './score.ts';
import { BARE, review, type Way } from './ways.ts';

const USAGE = `Usage: npm run bench:review -- CLONES RESULTS --model COMMAND [--judge COMMAND] [--way NAME=FLAGS]... [--case NAME]...

  CLONES            a folder with a clone of each project
  RESULTS           a folder that keeps each review and judgement by name, so that none is paid for twice
  --model COMMAND   a shell command that reads a prompt on stdin and prints a model's reply
  --judge COMMAND   another such command, for the judge (default: the model)
  --way NAME=FLAGS  flags for "run", which may start with another build's path (default: "default=" and "deep=--deep")
  --case NAME       "published" (the default), "tuning", "clean", or the start of a case's name`;

// npm starts a script at the top of the package, but paths are relative to where the user typed them.
const fromUser = (path: string) => resolve(process.env.INIT_CWD ?? '', path);

try {
  await main(readOptions());
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 2;
}

type Options = { clones: string; results: string; model: string; judge: string; ways: Way[]; cases: Case[] };

async function main(options: Options): Promise<void> {
  const { cases, clones, ways } = options;
  await checkClones(cases, clones);
  mkdirSync(options.results, { recursive: true });
  const results: Result[] = [];
  for (const one of cases) {
    const result = await measure(one, options).catch((error: unknown) =>
      console.error(`${caseName(one)}: ${messageOf(error)}`),
    );
    if (result) results.push(result);
  }
  const failures = cases.length - results.length;
  if (failures > 0)
    throw new Error(`${failures} of ${cases.length} cases could not be scored, so there is no table. Run this again.`);
  console.log(
    formatScores(
      ways.map(({ name }) => name),
      results,
    ),
  );
}

async function measure(one: Case, { clones, results, model, judge, ways }: Options): Promise<Result> {
  async function kept<T>(name: string, work: () => Promise<T>): Promise<T> {
    const file = join(results, `${caseName(one)} ${name}.json`);
    if (!existsSync(file)) writeFileSync(file, JSON.stringify(await work(), null, 2));
    return JSON.parse(readFileSync(file, 'utf8')) as T;
  }
  const asked = ways.map((way) => kept(way.name, () => review(way, model, one, clones)));
  // Every way ends before a failure is thrown, so that what the others have paid for is kept.
  await Promise.allSettled(asked);
  const reviews = await Promise.all(asked);
  if (one.set === 'clean') return { reviews };

  const comments = expertComments(one, clones);
  const prompt = judgePrompt(await diffOf(one, clones), reviews, comments);
  const ask = async () => readJudgement(await askBesideTree(judge, prompt, one, clones), reviews, comments);
  return { reviews, judgement: await kept(`judgement ${digest([prompt], 8)}`, ask) };
}

function readOptions(): Options {
  const [one, many] = [{ type: 'string' }, { type: 'string', multiple: true }] as const;
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { model: one, judge: one, way: many, case: many },
  });
  const { model, judge = model, way = ['default=', 'deep=--deep'] } = values;
  const [clones, results, ...extra] = positionals.map(fromUser);
  if (!clones || !results || extra.length > 0 || !model || !judge) throw new Error(USAGE);
  return {
    clones,
    results,
    model,
    judge,
    ways: [BARE, ...way.map(readWay)],
    cases: selectCases(values.case ?? ['published']),
  };
}

function readWay(text: string): Way {
  const [, name, rest = ''] = /^([\w-]+)=(.*)$/.exec(text) ?? [];
  if (!name) throw new Error('--way takes NAME=FLAGS, such as "team=--panel team"');
  const [first = '', ...flags] = splitArgs(rest).filter(Boolean);
  if (first.endsWith('.js')) return { name, cli: fromUser(first), flags };
  return { name, cli: resolve('dist/adversarial-review.js'), flags: first ? [first, ...flags] : [] };
}
