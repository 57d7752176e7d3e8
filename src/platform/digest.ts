import { createHash } from 'node:crypto';

/** A stable name for some texts. */
export function digest(texts: Iterable<string>, length = 16): string {
  const hash = createHash('sha256');
  for (const text of texts) hash.update(`${text.length}:`).update(text);
  return hash.digest('hex').slice(0, length);
}
