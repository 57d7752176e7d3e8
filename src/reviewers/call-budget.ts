// Keeps a review within `--max-calls`.

import { UsageError } from '../platform/errors.ts';
import { plural } from '../platform/text.ts';
import { failed } from './failure.ts';

export const OVER_BUDGET = failed('max_calls', 'the cap on calls was reached; raise --max-calls');

export class CallBudget {
  readonly #limit: number;
  #taken = 0;

  constructor(limit = Infinity) {
    this.#limit = limit;
  }

  /** Throws if this many more calls would be too many. */
  require(calls: number): void {
    const total = this.#taken + calls;
    if (total <= this.#limit) return;
    throw new UsageError(
      `this review needs ${plural(total, 'call')}, and --max-calls allows ${this.#limit}; raise that, or choose fewer --reviewers or files, or leave out --deep and --panel`,
    );
  }

  /** Takes one call, and returns false if there was none left. */
  take(): boolean {
    if (this.#taken >= this.#limit) return false;
    this.#taken++;
    return true;
  }

  /** Returns a call that was taken and then not made. */
  giveBack(): void {
    this.#taken--;
  }
}
