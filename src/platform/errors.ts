// The error that users are meant to see, and helpers for reading other errors.

/** Wrong usage, config or target. Its message names the cause and the fix, and is all that the user sees. */
export class UsageError extends Error {
  override name = 'UsageError';
}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

/** The code of an operating-system error, such as `ENOENT`. */
export const errorCode = (error: unknown) =>
  error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;

/** For `.catch()`: a file that is not there is `undefined`, and any other failure stays one. */
export function ifMissing(error: unknown): undefined {
  if (!['ENOENT', 'ENOTDIR'].includes(errorCode(error) ?? '')) throw error;
}
