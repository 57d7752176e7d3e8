// The ways of asking one model for a review: one bare sentence, or our tool with some flags.
import { mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import type { Report } from '../../../schemas/report.ts';
import type { Severity } from '../../../schemas/severity.ts';
import { isBlocking } from '../../../src/findings/blocking.ts';
import { readReply } from '../../../src/findings/read-reply.ts';
import { configFolder } from '../../../src/platform/env.ts';
import { sum } from '../../../src/platform/lists.ts';
import { askBesideTree, type Case, cloneOf, diffOf } from './cases.ts';

/** A way without a `cli` is the bare sentence. */
export type Way = { name: string; cli?: string; flags: string[] };

export const BARE: Way = { name: 'bare sentence', flags: [] };

export type Account = { file: string; line: number | null; claim: string; evidence: string };

/** A finding as the user would see it. It has several accounts if the tool merged them. */
export type Shown = { severity: Severity; blocks: boolean; accounts: Account[] };

/** `bytes` is the size of all the prompts. */
export type Review = { findings: Shown[]; calls: number; bytes: number };

const accountOf = ({ file, line, claim, evidence }: Account) => ({ file, line, claim, evidence });

export const review = (way: Way, model: string, one: Case, clones: string): Promise<Review> =>
  way.cli ? askThroughTool([way.cli, 'run', ...way.flags], model, one, clones) : askBare(model, one, clones);

const BARE_SHAPE =
  '{"findings": [{"severity": "critical | high | medium | low", "file": "", "line": 1, "claim": "", "evidence": ""}]}';

async function askBare(model: string, one: Case, clones: string): Promise<Review> {
  const prompt = `Review this diff for bugs. The tree is in checkout/.\n\n${await diffOf(one, clones)}\n\nReply with only this JSON: ${BARE_SHAPE}\n`;
  const { findings, error } = readReply(await askBesideTree(model, prompt, one, clones));
  if (error) throw new Error(`the reply could not be read: ${error}`);
  return {
    findings: findings.map((finding) => ({
      severity: finding.severity,
      blocks: ['critical', 'high'].includes(finding.severity),
      accounts: [accountOf(finding)],
    })),
    calls: 1,
    bytes: Buffer.byteLength(prompt),
  };
}

/** The tool gets a config of its own, in which the model is the only reviewer. The model itself keeps the user's. */
async function askThroughTool(run: string[], model: string, one: Case, clones: string): Promise<Review> {
  const folder = mkdtempSync(join(tmpdir(), 'bench-review-'));
  try {
    const briefs = join(folder, 'briefs');
    const command = [
      'env',
      `XDG_CONFIG_HOME=${dirname(configFolder(process.env))}`,
      'sh',
      '-c',
      `tee -a "$0" | (${model})`,
      briefs,
    ];
    mkdirSync(join(folder, 'adversarial-review'));
    writeFileSync(join(folder, 'adversarial-review/config.yaml'), JSON.stringify({ named: { model: { command } } }));
    const target = ['--target', `range:${one.base}..${one.head}`, '--repo-dir', cloneOf(one, clones)];
    const fixed = '--reviewers model --self none --timeout-minutes 30 --format json --quiet --no-save'.split(' ');
    const env = { XDG_CONFIG_HOME: folder, XDG_STATE_HOME: folder };
    const { stdout, stderr } = await execa(process.execPath, [...run, ...target, ...fixed], {
      env,
      stdin: 'ignore',
      reject: false,
    });
    if (stdout === '') throw new Error(`the review printed no report: ${stderr}`);
    const { seats, second_looks = [], findings, reviewers } = JSON.parse(stdout) as Report;
    const failed = [...seats, ...second_looks].find(({ status }) => status !== 'ok');
    if (failed) throw new Error(`a call failed: ${failed.reason}`);
    return {
      findings: findings.map((finding) => ({
        severity: finding.severity,
        blocks: isBlocking(finding, 'high'),
        accounts: finding.reports.map(accountOf),
      })),
      calls: sum(reviewers.map(({ calls = 0 }) => calls)),
      bytes: statSync(briefs).size,
    };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
