// How much a command in the sandbox may use.

import { MB } from '../platform/read-text.ts';

export type Limits = {
  /** For each process, and for all of them together. */
  memoryBytes: number;
  /** Threads count as processes. */
  processes: number;
  /** What may be written to the copy, and as much again to /tmp. */
  diskBytes: number;
  outputBytes: number;
};

export const DEFAULT_LIMITS: Limits = {
  memoryBytes: 4096 * MB,
  processes: 1024,
  diskBytes: 1024 * MB,
  outputBytes: 8 * MB,
};
