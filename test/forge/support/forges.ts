// The forges on which a test runs. Gitea is a real server, so it takes part only in `test:real`.
import { afterAll } from 'vitest';
import type { TestBox } from '../../support/box.ts';
import { startGitHub } from '../../support/github.ts';
import { type GiteaServer, openGiteaPullRequest, startGiteaServer } from './gitea.ts';
import { startGitLab } from './gitlab.ts';
import type { TestForge } from './server.ts';

/** Call this at the top of a test file. */
export function everyForge(): [string, (box: TestBox) => Promise<TestForge>][] {
  let gitea: GiteaServer | undefined;
  afterAll(() => gitea?.stop());
  const startGitea = async (box: TestBox) => openGiteaPullRequest(box, (gitea ??= await startGiteaServer()));
  return Object.entries({ github: startGitHub, gitlab: startGitLab, ...(process.env.REAL && { gitea: startGitea }) });
}
