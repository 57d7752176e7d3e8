// Hashes texts into short ids.

import { createHash } from 'node:crypto';

/** A short, stable hash of some texts. Each text's length is hashed too, so `['a', 'b']` differs from `['ab']`. */
export function digest(texts: Iterable<string>, length = 16): string {
  const hash = createHash('sha256');
  for (const text of texts) hash.update(`${text.length}:`).update(text);
  return hash.digest('hex').slice(0, length);
}
