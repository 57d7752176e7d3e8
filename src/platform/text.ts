// Small helpers for shortening text, and for making untrusted text safe to print.

export const plural = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;

export const clip = (text: string, length: number) =>
  text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text;

export const oneLine = (text: string) => text.replace(/\s+/g, ' ').trim();

export const firstLine = (text: string) => text.trimStart().split('\n', 1)[0]?.trim() ?? '';

/** The first few of a list that may be long. */
export const listSome = (items: readonly string[], most = 5) =>
  items.slice(0, most).join(', ') + (items.length > most ? ` and ${items.length - most} more` : '');

/** Untrusted text with nothing left in it that moves a cursor, sets a colour or reorders a line. */
export const printable = (text: string) =>
  text.replaceAll('\r\n', '\n').replace(/(?![\n\t])[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, '\uFFFD');

export const printableLine = (text: string) => oneLine(printable(text));

/** CI runners obey a line that starts with `::`, and `##[` or `##name[` anywhere in one. A space breaks both. */
export const withoutCiCommands = (text: string) =>
  text.replace(/^([^\S\n]*:)(?=:)/gm, '$1 ').replace(/#(?=#\w{0,20}\[)/g, '# ');

// `toLocaleString` would load the locale data, which takes longer than rendering a report.
export const formatCount = (count: number) => `${Math.round(count)}`.replace(/\B(?=(\d{3})+$)/g, ',');

export const formatCost = (dollars: number) => `$${dollars.toFixed(dollars < 0.1 ? 4 : 2)}`;
