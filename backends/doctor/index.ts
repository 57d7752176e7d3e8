// The fixtures of `doctor`, by the name of their backend. It can prove nothing about a backend that has none.

import { claudeFixture } from './claude.ts';
import { codexFixture } from './codex.ts';
import { copilotFixture } from './copilot.ts';
import type { DoctorFixture } from './fixture.ts';
import { geminiFixture } from './gemini.ts';
import { gooseFixture } from './goose.ts';
import { grokFixture } from './grok.ts';
import { opencodeFixture } from './opencode.ts';
import { piFixture } from './pi.ts';

export const doctorFixtures: Partial<Record<string, DoctorFixture>> = {
  codex: codexFixture,
  copilot: copilotFixture,
  gemini: geminiFixture,
  grok: grokFixture,
  opencode: opencodeFixture,
  pi: piFixture,
  goose: gooseFixture,
  claude: claudeFixture,
};
