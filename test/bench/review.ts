// Measures the user's own reviewers on public commits whose faults are known. It calls real models.
import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { execa } from 'execa';
import { judgePrompt, needsJudge, readJudgement } from './review-judge.ts';
import { CASES, type Case, caseName, type Judgement, type Report, reportSchema } from './review-model.ts';
import { formatScores, type Result } from './review-score.ts';

const USAGE = `Usage: npm run bench:review -- CLONES --judge COMMAND [--cli PATH] [--case NAME]... [-- RUN_FLAGS]

  CLONES           a folder with a clone of each project
  --judge COMMAND  a shell command that reads a prompt on stdin and prints a model's reply
  --cli PATH       the build to measure (default: this one)
  --case NAME      only the cases whose name starts with this, such as "click" or "click-1e02000e"
  RUN_FLAGS        passed on to "adversarial-review run"`;

// npm starts a script at the top of the package, but paths are relative to where the user typed them.
const cwd = process.env.INIT_CWD ?? process.cwd();

try {
  await main(readOptions(process.argv.slice(2)));
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 2;
}

type Options = { clones: string; judge: string; cli: string; names: string[]; runFlags: string[] };

async function main(options: Options): Promise<void> {
  const cases = selectCases(options.names);
  await checkClones(cases, options.clones);
  const results: Result[] = [];
  for (const known of cases) {
    try {
      const started = performance.now();
      const report = await review(known, options);
      const seconds = (performance.now() - started) / 1000;
      const judgement = await judge(known, report, options.judge);
      results.push({ known, report, judgement, seconds });
      const found = Object.values(judgement.faults).filter((ids) => ids.length > 0).length;
      console.error(`${caseName(known)}: ${report.verdict}, ${found} of ${known.faults.length} faults found`);
    } catch (error) {
      console.error(`${caseName(known)}: ${messageOf(error)}`);
    }
  }
  const failures = cases.length - results.length;
  if (failures > 0) throw new Error(`${failures} of ${cases.length} cases could not be scored, so there is no table.`);
  console.log(formatScores(results));
}

function readOptions(argv: string[]): Options {
  const end = argv.includes('--') ? argv.indexOf('--') : argv.length;
  const { values, positionals } = parseArgs({
    args: argv.slice(0, end),
    allowPositionals: true,
    options: { judge: { type: 'string' }, cli: { type: 'string' }, case: { type: 'string', multiple: true } },
  });
  const [clones, ...extra] = positionals;
  if (clones === undefined || extra.length > 0 || !values.judge) throw new Error(USAGE);
  const cli = values.cli === undefined ? resolve('dist/adversarial-review.js') : resolve(cwd, values.cli);
  if (!existsSync(cli)) throw new Error(`There is no build at ${cli}.`);
  const runFlags = argv.slice(end + 1);
  return { clones: resolve(cwd, clones), judge: values.judge, cli, names: values.case ?? [], runFlags };
}

function selectCases(names: string[]): Case[] {
  const all = CASES.map(caseName);
  const unknown = names.find((name) => !all.some((each) => each.startsWith(name)));
  if (unknown !== undefined) throw new Error(`No case is called ${unknown}. The cases are:\n${all.join('\n')}`);
  return CASES.filter((known) => names.length === 0 || names.some((name) => caseName(known).startsWith(name)));
}

/** Runs before any review, so that a missing clone does not waste the calls made before it. */
async function checkClones(cases: Case[], clones: string): Promise<void> {
  const commands = new Set<string>();
  for (const { project, commit } of cases) {
    const clone = join(clones, basename(project));
    if (!existsSync(clone)) commands.add(`git clone https://github.com/${project}.git "${clone}"`);
    else if ((await execa('git', ['-C', clone, 'cat-file', '-e', `${commit}^`], { reject: false })).failed) {
      throw new Error(`${clone} lacks commit ${commit} or its parent. It must be a full clone of ${project}.`);
    }
  }
  if (commands.size > 0) throw new Error(`A clone is missing. Run:\n${[...commands].join('\n')}`);
}

async function review({ project, commit }: Case, { cli, clones, runFlags }: Options): Promise<Report> {
  const target = ['--target', `commit:${commit}`, '--repo-dir', join(clones, basename(project))];
  const args = [cli, 'run', ...runFlags, ...target, '--format', 'json', '--quiet'];
  const { stdout, stderr } = await execa(process.execPath, args, { cwd, stdin: 'ignore', reject: false });
  if (stdout === '') throw new Error(`the review printed no report: ${stderr}`);
  return reportSchema.parse(JSON.parse(stdout));
}

async function judge(known: Case, report: Report, command: string): Promise<Judgement> {
  if (!needsJudge(known, report)) return { faults: {}, repeats: [] };
  const input = judgePrompt(known, report);
  const { failed, stdout, stderr } = await execa(command, { shell: true, cwd, input, reject: false });
  if (failed) throw new Error(`the judge failed: ${stderr}`);
  return readJudgement(stdout, known, report);
}

function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
