// The ways in which a case can fail, the gravest first.
import type { Evidence, WrongOutput } from "./blame/evidence.js";

/** Of a wrong display: PNGs in base 64, with a pixel for each unit, and the size at which the display has them. */
export interface Pictures {
  readonly expected: string;
  readonly actual: string;
  readonly difference: string;
  readonly width: number;
  readonly height: number;
}

export const PICTURE_TITLES = [
  ["expected", "Expected"],
  ["actual", "Actual"],
  ["difference", "Difference"],
] as const;

export const VERDICTS = {
  interrupted: "not graded: interrupted",
  error: "could not be graded",
  unreadable: "could not be opened",
  refused: "does not assemble",
  missing: "lacks a label",
  forbidden: "uses a forbidden instruction",
  timeout: "takes too long",
  "endless-output": "prints without end",
  "endless-recursion": "recurses without end",
  "endless-loop": "loops without end",
  fault: "run-time fault",
  wrong: "wrong result",
  check: "fails a check",
  passed: "passed",
} as const;

export type Verdict = keyof typeof VERDICTS;

/** These say nothing of the submission, so they come with no score, not even 0. */
export const isUnmarked = (verdict: Verdict): boolean => ["interrupted", "error", "unreadable"].includes(verdict);

export const isEndless = (verdict: Verdict): boolean => verdict.startsWith("endless");

export function gravest(verdicts: readonly Verdict[]): Verdict {
  const order = Object.keys(VERDICTS);
  return verdicts.reduce((a, b) => (order.indexOf(b) < order.indexOf(a) ? b : a), "passed");
}

/** What may be known of a failure besides its words. */
export interface FailureFacts {
  /** The argument that the details already show. */
  readonly shows?: number | undefined;
  /** What can lead to the line at fault. */
  evidence?: Evidence | undefined;
  /** What can lead to the line that printed it. */
  readonly output?: WrongOutput | undefined;
  readonly pictures?: () => Pictures;
  /** A routine has returned with a register changed that it must keep. */
  readonly isUnrestored?: true;
  /** A register that the call was not given. The failure is told by this cause, and not by where the stray value ended up. */
  readonly ungiven?: string;
}

/** Thrown to end a trial. Shrinking makes hundreds, so it is no Error, and its details are worded only on demand. */
export class Failure {
  constructor(
    readonly verdict: Exclude<Verdict, "passed">,
    /** Follows the routine's call, or "the program". */
    readonly summary: string,
    readonly details: () => string = () => "",
    readonly facts: FailureFacts = {},
  ) {}
}
