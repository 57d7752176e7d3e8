// The changes that the review benchmark runs on, and their clones.
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import list from './cases.json' with { type: 'json' };

export type Case = { set: string; project: string; base: string; head: string; pull?: number };

/** A comment on a pull request that aacr-bench's experts accepted. */
export type ExpertComment = { path: string; note: string };

const CASES: Case[] = list.cases;

export const caseName = ({ project, head }: Case) => `${basename(project)}-${head.slice(0, 8)}`;

export const cloneOf = ({ project }: Case, clones: string) => join(clones, basename(project));

/** Each name is that of a set, or the start of a case's. */
export function selectCases(names: string[]): Case[] {
  const matches = (one: Case, name: string) => one.set === name || caseName(one).startsWith(name);
  const unknown = names.find((name) => !CASES.some((one) => matches(one, name)));
  if (unknown !== undefined)
    throw new Error(
      `No case is called ${unknown}. The cases are:\n${CASES.map((one) => `${caseName(one)} (${one.set})`).join('\n')}`,
    );
  return CASES.filter((one) => names.some((name) => matches(one, name)));
}

/** Runs before any review, so that a missing clone does not waste the calls made before it. */
export async function checkClones(cases: Case[], clones: string): Promise<void> {
  const commands = new Set<string>();
  const clone = (project: string) => {
    const folder = join(clones, basename(project));
    if (!existsSync(folder)) commands.add(`git clone https://github.com/${project}.git "${folder}"`);
    return folder;
  };
  for (const { project, head, pull } of cases) {
    const folder = clone(project);
    const { failed } = await execa('git', ['-C', folder, 'cat-file', '-e', `${head}^`], { reject: false });
    if (failed) commands.add(`git -C "${folder}" fetch origin ${head}`);
    if (pull) clone('alibaba/aacr-bench');
  }
  if (commands.size > 0) throw new Error(`Some commits are missing. Run:\n${[...commands].join('\n')}`);
}

export function expertComments({ project, pull }: Case, clones: string): ExpertComment[] {
  if (!pull) return [];
  const file = readFileSync(join(clones, 'aacr-bench/dataset/positive_samples.json'), 'utf8');
  const samples = JSON.parse(file) as { githubPrUrl: string; comments: ExpertComment[] }[];
  const { comments = [] } = samples.find(({ githubPrUrl }) => githubPrUrl.endsWith(`/${project}/pull/${pull}`)) ?? {};
  return comments.map(({ path, note }) => ({ path, note }));
}

export const diffOf = async (one: Case, clones: string) =>
  (await execa('git', ['-C', cloneOf(one, clones), 'diff', '--no-ext-diff', one.base, one.head])).stdout;

/** Runs a shell command with the prompt on stdin, in a folder whose checkout/ has the changed tree. Returns what it prints. */
export async function askBesideTree(command: string, prompt: string, one: Case, clones: string): Promise<string> {
  const cwd = mkdtempSync(join(tmpdir(), 'bench-review-'));
  try {
    mkdirSync(join(cwd, 'checkout'));
    await execa('git', ['-C', cloneOf(one, clones), 'archive', one.head], { buffer: false }).pipe('tar', [
      '-xC',
      join(cwd, 'checkout'),
    ]);
    const { failed, stdout, stderr } = await execa(command, { shell: true, cwd, input: prompt, reject: false });
    if (failed) throw new Error(`the command failed: ${stderr}`);
    return stdout;
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
