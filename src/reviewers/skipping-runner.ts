// The `SeatRunner` that asks nobody. With it, a review can be planned without spending anything.

import { toSeatResult } from './attempts.ts';
import type { SeatRunner } from './runner.ts';

export const SKIPPING_RUNNER: SeatRunner = {
  probe() {},
  hasSavedReply: () => false,
  requireCalls() {},
  run: async (seats) => seats.map((seat) => ({ ...toSeatResult(seat, [], 0), status: 'skipped', replies: [] })),
  versions: async () => new Map(),
  spending: () => new Map(),
};
