// Far above real use, and low enough that a refusal is quick. `docs/limits.md` states them for users.

export const LIMITS = {
  /** All source together; a file counts each time that it is included. */
  sourceBytes: 16 << 20,
  lines: 1_000_000,
  labels: 300_000,
  includes: 10_000,
  includeDepth: 64,
  macroDepth: 100,
  /** Tokens that macro calls and `.eqv` names produce; each line counts as one more. */
  expandedTokens: 2_000_000,
  tokensOnLine: 1_100_000,
  tokensInOperand: 200,
  /** How far `.space` and `.align` may reach. MARS lets them pass the end of memory, and programs do. */
  reservedBytes: 64 << 20,
  /** More than memory holds, because `.data ADDRESS` can go back over it. */
  storedBytes: 32 << 20,
  errors: 2_000,
} as const;
