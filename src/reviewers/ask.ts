// The one way to ask a model about some items: it picks a reviewer for each, makes batches, calls, reads, and warns of
// what went unanswered. Grouping, verifying, proving and the scout are each a `Question`.

import type { Access } from '../../backends/backend.ts';
import type { Warning } from '../../schemas/warning.ts';
import { groupBy } from '../platform/lists.ts';
import type { Reading, Seat, SeatRunner } from './runner.ts';
import type { TimeLimit } from './schedule.ts';
import type { Reviewer } from './select.ts';

export type Question<Item, Value> = {
  /** What progress lines call a batch, which is counted from 1. */
  label(batch: number): string;
  /** The default is `read`. */
  access?: Access;
  /** An item for which there is nobody is not asked about. */
  pick(item: Item): Reviewer | undefined;
  /** Whether one brief can hold these. A single item is always sent. Without this, a reviewer gets all its items at once. */
  fits?(batch: Item[]): boolean;
  brief(batch: Item[]): Pick<Seat, 'brief' | 'schema'>;
  /** If it returns an error or a hint, the reviewer is asked once more. */
  read(text: string, batch: Item[]): Reading<Map<Item, Value>>;
  /** For a batch with items that got no answer. `reason` is empty if the call itself succeeded. */
  warn(unanswered: { reviewer: string; count: number; reason: string }): Warning | undefined;
};

/** `vendor` is that of the model that really answered. */
export type Answer<Value> = { value: Value; by: string; vendor: string };

/** `failures` says, for each item that was asked about in vain, why its call failed, if it did. */
export type Answers<Item, Value> = {
  answers: Map<Item, Answer<Value>>;
  failures: Map<Item, string>;
  warnings: Warning[];
};

/** A call that fails answers nothing. Of two attempts, the one that counts overrules the other. */
export async function ask<Item, Value>(
  question: Question<Item, Value>,
  items: Item[],
  runner: SeatRunner,
  until: TimeLimit,
): Promise<Answers<Item, Value>> {
  const seats = [...groupBy(items, (item) => question.pick(item))].flatMap(([reviewer, own]) =>
    reviewer
      ? inBatches(own, question).map((batch, index) => ({
          reviewer,
          batch,
          access: question.access ?? 'read',
          label: question.label(index + 1),
          ...question.brief(batch),
        }))
      : [],
  );
  const results = await runner.run(seats, { read: (text, { batch }) => question.read(text, batch), until });

  const asked: Answers<Item, Value> = { answers: new Map(), failures: new Map(), warnings: [] };
  for (const { seat, status, reason, replies, vendor, warnings } of results) {
    const by = seat.reviewer.name;
    for (const reply of status === 'ok' ? replies : [])
      for (const [item, value] of reply) asked.answers.set(item, { value, by, vendor });
    const unanswered = seat.batch.filter((item) => !asked.answers.has(item));
    for (const item of unanswered) asked.failures.set(item, reason);
    const warning = unanswered.length > 0 && question.warn({ reviewer: by, count: unanswered.length, reason });
    asked.warnings.push(...warnings, ...(warning ? [warning] : []));
  }
  return asked;
}

function inBatches<Item>(items: Item[], question: Pick<Question<Item, unknown>, 'fits'>): Item[][] {
  if (!question.fits) return [items];
  const batches: Item[][] = [];
  for (const item of items) {
    const last = batches.at(-1);
    if (last && question.fits([...last, item])) last.push(item);
    else batches.push([item]);
  }
  return batches;
}
