export const STATUS = {
  success: 0,
  usage: 1,
  refused: 2,
  fault: 3,
  limit: 4,
  /** It ran, but a check, test or submission failed. */
  failed: 5,
  /** What a shell reports for Ctrl-C. */
  interrupted: 130,
} as const;

/** Wrong usage, or a file that cannot be read or written. */
export class UsageError extends Error {
  constructor(
    message: string,
    readonly hint?: string,
  ) {
    super(message);
  }
}
