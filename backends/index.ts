// The list of all backends. A new backend is added here.
import { antigravity } from './antigravity.ts';
import type { Backend } from './backend.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { copilot } from './copilot.ts';
import { gemini } from './gemini.ts';
import { goose } from './goose.ts';
import { grok } from './grok.ts';
import { opencode } from './opencode.ts';
import { pi } from './pi.ts';

/** In the order in which callers are recognised. claude is last because CLIs started inside it inherit its variable. */
export const backends: Backend[] = [codex, copilot, gemini, grok, antigravity, opencode, pi, goose, claude];

export const backendNamed = (name: string) => backends.find((backend) => backend.name === name);
