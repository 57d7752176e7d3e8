// Helpers for writing command lines.

/** The flag and its value, or nothing when there is no value. */
export const optionalFlag = (flag: string, value: string | undefined) => (value ? [flag, value] : []);

/** Splits at white space, so that fixed flags can be written as one line. It knows nothing of quotes. */
export const splitArgs = (line: string) => line.trim().split(/\s+/);

export const quoteForShell = (word: string) =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
