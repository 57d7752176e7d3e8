// Prints each figure beside its baseline from the same run. Name scenarios to run only those: npm run bench -- diff
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Report } from '../../schemas/report.ts';
import { mergeFindings } from '../../src/index.ts';
import { CLI, FIVE, TestBox } from '../support/box.ts';
import { measureHtml } from './html.ts';
import { measureSandbox } from './sandbox.ts';

const CLEAN = String.raw`{\"findings\":[]}`;
const ANSWERS: Record<string, string> = {
  codex: `while [ "$1" != -o ]; do shift; done; echo "${CLEAN}" > "$2"`,
  copilot: `echo "${CLEAN}"`,
  gemini: `echo '{"response":"${CLEAN}"}'`,
  grok: `echo '{"text":"${CLEAN}"}'`,
  claude: `echo '{"result":"${CLEAN}"}'`,
};

/** Shell scripts, so that what is measured is ours. */
function instantReviewers(box: TestBox, delay = ''): TestBox {
  for (const name of FIVE) {
    const servers = name === 'codex' ? '[]' : '{"mcpServers":{}}';
    box.executable(
      name,
      `case $1 in --version|features|sandbox) exit;; mcp) echo '${servers}'; exit;; esac\n${delay}\n${ANSWERS[name]}`,
    );
  }
  return box;
}

async function median(runs: number, work: () => unknown): Promise<number> {
  const times: number[] = [];
  for (let run = 0; run < runs; run++) {
    const began = performance.now();
    await work();
    times.push((performance.now() - began) / 1000);
  }
  return times.sort((a, b) => a - b)[Math.floor(runs / 2)] ?? 0;
}

/** Runs a review that has to get `answers` answers, and gives its peak memory in MB. */
async function review(box: TestBox, flags: string[] = [], answers = 5): Promise<number> {
  const probe = join(
    box.write(
      {
        'rss.cjs':
          "process.on('exit', () => require('fs').writeFileSync(__filename + '.kb', `${process.resourceUsage().maxRSS}`))",
      },
      box.root,
    ).root,
    'rss.cjs',
  );
  const { stdout, stderr } = await box.exec(process.execPath, ['-r', probe, CLI, 'run', '--quiet', ...flags]);
  if (!stdout || (JSON.parse(stdout) as Report).reviewers.filter(({ status }) => status === 'ok').length !== answers)
    throw new Error(stderr + stdout.slice(0, 3000));
  return Number(readFileSync(`${probe}.kb`, 'utf8')) / 1000;
}

const source = (seed: number, lines: number) =>
  Array.from({ length: lines }, (_, line) => `export const value${line} = compute(${seed}, ${line}, 'text');\n`).join(
    '',
  );
const files = (count: number, lines: number, seed = 0) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, index) => [`src/m${index % 250}/f${index}.ts`, source(seed + index, lines)]),
  );
const repository = (box: TestBox, count: number) => instantReviewers(box).branch(files(count, 40), files(20, 45));

const s = (seconds: number) => `${seconds.toFixed(seconds < 10 ? 3 : 2)} s`;
const show = (work: string, figure: string, baseline: string, target: string, met: boolean) =>
  console.log(`| ${work} | ${figure} | ${baseline} | ${target} | ${met ? 'yes' : 'NO'} |`);

/** The median times of `node -e 0` and of `work`. They take turns, so that a busy moment slows both alike. */
async function besideBareNode(box: TestBox, work: () => unknown): Promise<[node: number, ours: number]> {
  const pairs: [number, number][] = [];
  for (let run = 0; run < 21; run++) {
    pairs.push([await median(1, () => box.exec(process.execPath, ['-e', '0'])), await median(1, work)]);
  }
  const middle = (side: 0 | 1) => pairs.map((pair) => pair[side]).sort((a, b) => a - b)[10] ?? 0;
  return [middle(0), middle(1)];
}

async function showStartRatio(name: string, box: TestBox, work: () => unknown, target: number): Promise<void> {
  const [node, ours] = await besideBareNode(box, work);
  const figure = `${s(ours)}, ${(ours / node).toFixed(1)} times`;
  show(name, figure, `\`node -e 0\`: ${s(node)}`, `${target} times`, ours <= target * node);
}

/** The time of a review of a small change with instant reviewers, which every larger run has to pay too. */
async function smallRun(): Promise<number> {
  const box = repository(new TestBox(), 100);
  return median(7, () => review(box)).finally(() => box.close());
}

async function largeTree(box: TestBox, count: number): Promise<void> {
  repository(box, count).git('gc', '-q');
  const script =
    'mkdir ../tree && GIT_INDEX_FILE=../index git --work-tree=../tree read-tree --reset -u HEAD && rm -rf ../tree ../index';
  const bare = await median(5, () => box.exec('/bin/sh', ['-c', script], { env: { PATH: process.env.PATH } }));
  const [ours, small] = [await median(5, () => review(box)), await smallRun()];
  const baseline = `git's checkout and removal: ${s(bare)}; a small run: ${s(small)}`;
  show(`\`run\`, ${count} files`, s(ours), baseline, '1.5 times, plus a small run', ours <= 1.5 * bare + small);
}

const SCENARIOS: Record<string, (box: TestBox) => Promise<void>> = {
  async start(box) {
    await showStartRatio('`--help`', box, () => box.spawn(['--help']), 3);
    for (const name of FIVE) box.executable(name, 'sleep 1; echo 1');
    const [one, all] = [await median(3, () => box.exec('codex', [])), await median(3, () => box.spawn(['detect']))];
    show('`detect`, five CLIs of 1 s', s(all), `one CLI: ${s(one)}`, '1.4 times', all <= 1.4 * one);
  },
  small: (box) =>
    showStartRatio('a small `run`: five reviewers, 20 of 100 files', repository(box, 100), () => review(box), 20),
  async history(box) {
    repository(box, 100).executable('copilot', `[ "$1" = mcp ] && echo '{"mcpServers":{}}' || cat ${box.root}/reply`);
    // Each review raises ten findings of its own, in as many files.
    const reviewAgain = (run: number) => {
      const findings = Array.from({ length: 10 }, (_, index) => ({
        severity: 'high',
        file: `src/m${index + (run % 2) * 10}/f${index + (run % 2) * 10}.ts`,
        line: 1 + (run % 45),
        claim: `The value ${run} is computed wrongly`,
        evidence: 'It is passed on without a check, and the caller relies on it. '.repeat(3),
      }));
      return review(box.write({ reply: JSON.stringify({ findings }) }, box.root), ['--no-group']);
    };
    const statistics = () => median(5, () => box.spawn(['history', '--stats']));
    for (let run = 0; run < 10; run++) await reviewAgain(run);
    const few = await statistics();
    for (let run = 10; run < 100; run++) await reviewAgain(run);
    const { findings } = JSON.parse((await box.spawn(['findings', 'list'])).stdout) as { findings: unknown[] };
    for (const command of ['show', 'findings list', 'history'])
      await showStartRatio(
        `\`${command}\`, 100 saved reviews and ${findings.length} known findings`,
        box,
        () => box.spawn(command.split(' ')),
        12,
      );
    const many = await statistics();
    show('`history --stats`, 100 saved reviews', s(many), `10: ${s(few)}`, '12 times', many <= 12 * few);
    await showStartRatio('a small `run` beside all of those', box, () => reviewAgain(0), 20);
  },
  medium: (box) => largeTree(box, 5000),
  large: (box) => largeTree(box, 50_000),
  async slow(box) {
    instantReviewers(repository(box, 100), 'sleep 10');
    const [one, all] = [await median(1, () => box.exec('copilot', [])), await median(1, () => review(box))];
    show('five reviewers of 10 s', s(all), `one reviewer: ${s(one)}`, '1.1 times', all <= 1.1 * one);
  },
  async diff(box) {
    instantReviewers(box).branch({ a: '' }, {});
    const measure = async (megabytes: number) => {
      box.commit(files(megabytes * 10, 1900));
      let memory = 0;
      return { seconds: await median(3, async () => (memory = await review(box))), memory };
    };
    const [small, large] = [await measure(5), await measure(50)];
    const figure = ({ seconds, memory }: typeof small) => `${s(seconds)}, ${memory.toFixed(0)} MB`;
    show(
      'a 50 MB diff',
      figure(large),
      `5 MB: ${figure(small)}`,
      '12 times; 400 MB',
      large.seconds <= 12 * small.seconds && large.memory < 400,
    );
  },
  async csv(box) {
    const calm = await review(repository(box, 100));
    const measure = async (work: string, flags: string[], limit: number, target: string) => {
      let memory = 0;
      const seconds = await median(3, async () => (memory = await review(box, flags)));
      show(
        work,
        `${s(seconds)}, ${memory.toFixed(0)} MB`,
        `without it: ${calm.toFixed(0)} MB`,
        target,
        memory <= limit,
      );
    };
    const rows = Array.from({ length: 1000 }, (_, row) => `${row},${row % 7}\n`).join('');
    box.commit({ 'data.csv': rows.repeat(8000) });
    await measure('a 47 MB CSV of 8 million lines', [], 300, '300 MB');
    box.commit({ 'data.csv': rows.repeat(40_000) });
    await measure('an excluded file of 235 MB', ['--exclude', '*.csv'], 1.1 * calm, '1.1 times');
  },
  async untracked(box) {
    instantReviewers(box).branch({ a: '' }, {}).write(files(10_000, 5));
    // Each run starts from an empty index and object folder, so that git has everything to write.
    const script = 'mkdir ../objects && GIT_INDEX_FILE=../index GIT_OBJECT_DIRECTORY=../objects git add --all';
    const times: number[] = [];
    for (let run = 0; run < 5; run++) {
      times.push(await median(1, () => box.exec('/bin/sh', ['-c', script], { env: { PATH: process.env.PATH } })));
      for (const name of ['objects', 'index']) rmSync(join(box.root, name), { recursive: true });
    }
    const bare = times.sort((a, b) => a - b)[2] ?? 0;
    const ours = await median(5, () => review(box, ['--target', 'worktree']));
    show('10,000 untracked files', s(ours), `\`git add\`: ${s(bare)}`, '3 times', ours <= 3 * bare);
  },
  async flood(box) {
    const calm = await review(repository(box, 100));
    const memory = await review(
      box.executable('grok', '[ $1 = --version ] || exec /usr/bin/head -c 1000000000 /dev/zero'),
      [],
      4,
    );
    show(
      'a reviewer prints 1 GB',
      `${memory.toFixed(0)} MB, four answers kept`,
      `none does: ${calm.toFixed(0)} MB`,
      '250 MB',
      memory < 250,
    );
  },
  async page() {
    const { small, large } = await measureHtml();
    const figure = ({ render, usable }: typeof small) => `${s(render)} to write, usable ${s(usable)} after opening`;
    const met = large.usable <= 2 && large.render <= 12 * small.render;
    show(
      'the page of 2,000 findings in 500 files',
      figure(large),
      `200 in 50: ${figure(small)}`,
      'usable in 2 s; 12 times',
      met,
    );
  },
  async sandbox() {
    const { addedMs = Infinity, copyMs = 0 } = (await measureSandbox()) ?? {};
    show(
      'the sandbox, 5,000 files',
      `adds ${s(addedMs / 1000)}`,
      `the copy: ${s(copyMs / 1000)}`,
      '0.3 s',
      addedMs <= 300,
    );
  },
  async merge() {
    const findings = (count: number) =>
      Array.from({ length: count }, (_, index) => {
        const problem = Math.floor(index / 5);
        const claim = `The value${problem} that handler${problem % 37} returns is not checked before call ${index % 5}`;
        return {
          reviewer: FIVE[index % 5] ?? '',
          severity: 'high',
          file: 'a.ts',
          line: 1 + problem,
          claim,
          evidence: claim,
        };
      });
    const [few, many] = [
      await median(3, () => mergeFindings(findings(200))),
      await median(3, () => mergeFindings(findings(2000))),
    ];
    show('2,000 findings in one file', s(many), `200: ${s(few)}`, '12 times', many <= 12 * few);
  },
};

console.log('| Work | Measured | Baseline | Target | Met |\n|---|---|---|---|---|');
const wanted = process.argv.slice(2);
for (const [name, scenario] of Object.entries(SCENARIOS)) {
  if (wanted.length > 0 && !wanted.includes(name)) continue;
  const box = new TestBox();
  await scenario(box).finally(() => box.close());
}
