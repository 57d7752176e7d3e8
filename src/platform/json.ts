// Helpers for reading JSON of unknown shape, such as a CLI's output. None of them throws.

export function tryParseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The objects among the lines of a JSON Lines stream. */
export const jsonLines = (text: string): unknown[] =>
  Array.from(text.matchAll(/^\{"[^\n]*/gm), ([line]) => tryParseJson(line)).filter(isRecord);

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** The value at a dotted path, such as `usage.input_tokens`. */
export const at = (value: unknown, path: string): unknown =>
  path.split('.').reduce((inner, key) => (isRecord(inner) ? inner[key] : undefined), value);

export function textAt(value: unknown, path: string): string | undefined {
  const found = at(value, path);
  return typeof found === 'string' ? found : undefined;
}

export function listAt(value: unknown, path: string): unknown[] {
  const found = at(value, path);
  return Array.isArray(found) ? found : [];
}

export function entriesAt(value: unknown, path: string): [string, unknown][] {
  const found = at(value, path);
  return isRecord(found) ? Object.entries(found) : [];
}

export const ofType = (events: unknown[], type: string) => events.filter((event) => at(event, 'type') === type);

/** A tool's name and the values of its arguments, such as `view checkout/a.py`, from their paths in an event. */
export const describeToolCall = (event: unknown, name: string, input: string) =>
  [
    textAt(event, name),
    ...entriesAt(event, input).map(([, value]) => (typeof value === 'string' ? value : JSON.stringify(value))),
  ].join(' ');
