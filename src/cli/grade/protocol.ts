// What the grading threads and the command say to each other.
import type { GradeOptions } from "../../grader/grade.js";
import type { CaseHeading, SubmissionResult } from "../../grader/results.js";

export interface GradingTask {
  readonly suite: string;
  readonly options: GradeOptions;
}

export interface ThreadData extends GradingTask {
  readonly activity: SharedArrayBuffer;
}

/** As much of a suite as can cross between threads. */
export interface SuiteOutline {
  readonly name: string | undefined;
  readonly data?: string | undefined;
  readonly cases: readonly CaseHeading[];
}

export type Reply =
  | { readonly kind: "outline"; readonly outline: SuiteOutline }
  | { readonly kind: "read"; readonly files: readonly string[] }
  | { readonly kind: "ready" }
  | { readonly kind: "badSuite"; readonly message: string; readonly hint: string | undefined }
  | { readonly kind: "graded"; readonly result: SubmissionResult };
