// Searches the JSON values of a reply for findings, wherever a model put them, and notes what it does not recognise.

import { isRecord } from '../platform/json.ts';
import { isEcho, looksLikeFinding } from './read-finding.ts';

export type JsonContents = {
  /** The objects that have a `findings` list. */
  objects: Record<string, unknown>[];
  /** Every value that is meant as a finding, whether or not it can be read. */
  entries: unknown[];
  /** The unknown keys that hold a list of something other than findings. */
  unknownLists: string[];
  /** Whether an unknown key holds any other value, which may say anything. */
  hasUnknownText: boolean;
};

// The keys that we ask some role for. Nothing under the first group is a finding, even if it has a severity.
const KEYS_WITHOUT_FINDINGS = ['rulings', 'framing_notes', 'conclusion', 'overall_correctness', 'reviewer'];
const OTHER_KEYS = ['checked', 'classification', 'focus', 'principles', 'satisfied'];

export function searchJson(values: unknown[]): JsonContents {
  const contents: JsonContents = { objects: [], entries: [], unknownLists: [], hasUnknownText: false };
  const isFindingsList = ([key, value]: [string, unknown]) => key.toLowerCase() === 'findings' && Array.isArray(value);

  // `key` is set while under an unknown key. This is a queue and not recursion, because a reply may nest without end.
  const queue: { value: unknown; key?: string; isEntry?: boolean }[] = values.map((value) => ({ value, key: '' }));
  for (const { value, key, isEntry } of queue) {
    const fields = isRecord(value) ? Object.entries(value) : [];
    const lists = fields.filter(isFindingsList);
    if (isEcho(value) || lists.some(([, list]) => [list].flat().every(isEcho) && [list].flat().length > 0)) continue;
    if (lists.length > 0 && isRecord(value)) contents.objects.push(value);
    const isFinding = (isEntry || looksLikeFinding(value)) && lists.length === 0;
    if (isFinding) contents.entries.push(value);

    if (Array.isArray(value)) {
      const holdsFindings = value.some(looksLikeFinding);
      if (
        key &&
        !holdsFindings &&
        value.some((item) => !isRecord(item) || !Object.entries(item).some(isFindingsList))
      ) {
        contents.unknownLists.push(key);
      }
      for (const item of value) queue.push({ value: item, key, isEntry: holdsFindings && key !== undefined });
    } else if (
      !isRecord(value) &&
      !isFinding &&
      key !== undefined &&
      value !== undefined &&
      value !== null &&
      value !== ''
    ) {
      contents.hasUnknownText = true;
    }
    for (const field of fields) {
      const [name, inner] = field;
      if (isFindingsList(field)) for (const item of [inner].flat()) queue.push({ value: item, isEntry: true });
      else if (isFinding || OTHER_KEYS.includes(name)) queue.push({ value: inner });
      else if (!KEYS_WITHOUT_FINDINGS.includes(name))
        queue.push({ value: inner, key: key === undefined ? undefined : name });
    }
  }
  return contents;
}
