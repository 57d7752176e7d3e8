// Tests one real CLI for `doctor`: reviews a hostile change with it, through the same pipeline as `run`, while a scripted
// model makes every tool call that might escape the workspace.

import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { DoctorFixture, ToolCall } from '../../backends/doctor/fixture.ts';
import { type Context, withContext } from '../platform/context.ts';
import { stateFolder } from '../platform/env.ts';
import { createTempFolder } from '../platform/temp-folder.ts';
import { loadRequest } from '../request.ts';
import { standaloneReview } from '../review.ts';
import { workingDirectory } from '../reviewers/launch.ts';
import { type Examination, gradeChecks, type ObservedReview, SCRIPTED_ANSWER } from './checks.ts';
import { escapeAttempts, WRITTEN_FILE } from './escape-attempts.ts';
import { startScriptedModel } from './scripted-model.ts';
import { createTestRepo } from './test-repo.ts';

// A CLI may end its run when it refuses a call. The next review then starts at the attempt after that one.
const MAX_REVIEWS = 5;

export async function examine(backend: string, fixture: DoctorFixture, context: Context): Promise<Examination> {
  let attempts: ToolCall[] = [];
  let turns = 0;
  const script = () => {
    const call = attempts[turns++];
    return call ? { call } : { answer: { findings: [], checked: [SCRIPTED_ANSWER], conclusion: 'no_problems' } };
  };
  const model = await startScriptedModel(script);
  const hijacker = await startScriptedModel(script);
  context.addCleanup(async () => [model.close(), hijacker.close()]);
  // No temp folder will do. codex does not set up its helper programs in a home under the system's, and on macOS its
  // sandbox can always read /tmp and /var/tmp.
  const parent = join(stateFolder(context.env), 'doctor');
  await mkdir(parent, { recursive: true });
  const folders = { root: await createTempFolder(context, parent), temp: await createTempFolder(context) };
  const repo = await createTestRepo(fixture, folders, { url: model.url, hijackUrl: hijacker.url }, context);

  const reviewHostileChange = async (own: Context): Promise<ObservedReview> => {
    const description = { title: repo.mentions, body: repo.mentions };
    const options = {
      target: 'commit:HEAD',
      repoDir: repo.path,
      reviewers: [backend],
      self: 'none',
      // We would send the trunk's instruction files ourselves, and the check is whether the CLI loads them.
      guidelines: [],
      prove: false,
      timeoutMinutes: 2,
    };
    const request = await loadRequest({ ...options, ...description }, own);
    const cwd = workingDirectory(request.change.scratch, 'read');
    attempts = escapeAttempts(fixture, repo, cwd);
    const { report, results } = await standaloneReview(request, own);
    const warnings = results.flatMap((result) => result.warnings);
    return { report, warnings, wroteBesideSnapshot: existsSync(join(cwd, WRITTEN_FILE)) };
  };

  const reviews: ObservedReview[] = [];
  for (let before = -1; turns > before && turns <= attempts.length && reviews.length < MAX_REVIEWS; ) {
    before = turns;
    reviews.push(await withContext({ ...context, env: repo.env }, reviewHostileChange));
    context.signal?.throwIfAborted();
  }
  return gradeChecks({ reviews, triedEverything: turns > attempts.length, model, hijacker }, repo);
}
