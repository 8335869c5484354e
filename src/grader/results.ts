// What grading gives: plain data, which crosses between threads and from which every report is made.
import type { Finding } from "../checks/findings.js";
import type { DescribedFinding } from "../report/findings.js";
import type { Diagnostic } from "../report/message-types.js";
import type { PrintedBy } from "./blame/wrong-output.js";
import { gravest, isUnmarked, type Pictures, type Verdict } from "./failure.js";
import type { Submission } from "./submission.js";
import type { Case } from "./suite.js";

const MOST_FINDINGS = 3;

export type CaseHeading = Pick<Case, "name" | "points" | "hidden">;

export type Warning = DescribedFinding & Pick<Finding, "unrestored">;

/** What `causes.ts` sorts failures by. */
export interface Clues {
  /** The call with its arguments, or "the program". */
  readonly subject?: string | undefined;
  readonly routine?: string | undefined;
  /** The names of all the routines that it can reach. */
  readonly calls?: readonly string[] | undefined;
  /** The fault that ended the run, or the assembler's first error. */
  readonly error?: Pick<Diagnostic, "code" | "message" | "location"> | undefined;
  /** Whether it failed by not restoring a register. */
  readonly isUnrestored?: boolean | undefined;
  /** The register, if it failed by counting on one that it was not given. */
  readonly ungiven?: string | undefined;
}

/** The line at which a failure's bug most likely is. */
export interface Bug {
  readonly routine: string | undefined;
  readonly file: string;
  readonly line: number;
}

/** What `--update` is to write, under the name that the suite gives it. */
export interface NewPicture {
  readonly name: string;
  readonly png: Uint8Array;
  readonly isBlack: boolean;
}

/** What a student's command calls the suite's data, wherever the teacher keeps it. */
export const OWN_DATA = "course-files";

export interface DebugCommand {
  readonly text: string;
  /** Whether it names `OWN_DATA`. */
  readonly needsData: boolean;
}

export interface CaseResult {
  readonly name: string;
  readonly verdict: Verdict;
  /** Null when it has no mark. */
  readonly score: number | null;
  readonly points: number;
  readonly hidden: boolean;
  /** How many generated inputs were tried. */
  readonly runs: number;
  /** Real time, for JUnit. The JSON leaves it out, so that a second grading writes the same file. */
  readonly seconds?: number | undefined;
  /** With `anyOrder`, how the routine was found to take its arguments: `play(board, row, column)`. */
  readonly signature?: string | undefined;
  /** One line on what went wrong, and then as many as it takes. The findings and the notes are not among them. */
  readonly summary?: string | undefined;
  readonly details?: string | undefined;
  readonly reproduce?: string | undefined;
  /** The same for the student, who runs it in the folder of their own sources. */
  readonly reproduceOwn?: DebugCommand | undefined;
  readonly bug?: Bug | undefined;
  readonly pictures?: Pictures | undefined;
  readonly newPictures?: readonly NewPicture[] | undefined;
  /** For a wrong output. Its text is among the details. */
  readonly printedBy?: PrintedBy | undefined;
  readonly findings?: readonly Warning[] | undefined;
  /** What may bear on any failure of this submission, and so is said once. */
  readonly notes?: readonly string[] | undefined;
  readonly clues?: Clues | undefined;
}

export interface SubmissionResult {
  readonly name: string;
  readonly path: string;
  /** The student's number in a download from Moodle or Canvas. */
  readonly id?: string | undefined;
  /** What every report says of what was handed in, such as which of two programs was graded. */
  readonly notes?: readonly string[] | undefined;
  readonly verdict: Verdict;
  /** Null when any case has no mark. */
  readonly score: number | null;
  readonly points: number;
  readonly cases: readonly CaseResult[];
}

export interface ClassResult {
  readonly suite: string;
  readonly seed: string;
  /** Whether some submission has no mark. */
  readonly partial: boolean;
  readonly submissions: readonly SubmissionResult[];
}

export function classResult(suite: string, seed: bigint, submissions: readonly SubmissionResult[]): ClassResult {
  return { suite, seed: String(seed), partial: submissions.some(({ score }) => score === null), submissions };
}

export const pointsOf = ({ points = 1 }: CaseHeading): number => points;

export function caseResult(each: CaseHeading, verdict: Verdict, rest: Partial<CaseResult> = {}): CaseResult {
  const { name, hidden = false } = each;
  const points = pointsOf(each);
  const score = isUnmarked(verdict) ? null : verdict === "passed" ? points : 0;
  return { name, verdict, score, points, hidden, runs: 0, ...rest };
}

/** Rounded, because tenths of a point do not add up exactly. */
export function totalOf(cases: readonly CaseResult[], field: "score" | "points"): number {
  return Number(cases.reduce((sum, each) => sum + (each[field] ?? 0), 0).toFixed(6));
}

type Named = Pick<Submission, "name" | "path">;

export function submissionResult(
  { name, path }: Named,
  cases: readonly CaseResult[],
  verdict = gravest(cases.map((each) => each.verdict)),
): SubmissionResult {
  const score = isUnmarked(verdict) ? null : totalOf(cases, "score");
  return { name, path, verdict, score, points: totalOf(cases, "points"), cases };
}

/** For a submission of which no case could be tried. */
export function ungraded(
  cases: readonly CaseHeading[],
  whose: Named,
  verdict: Verdict,
  summary: string,
): SubmissionResult {
  const results = cases.map((each) => caseResult(each, verdict, { summary }));
  return submissionResult(whose, results, verdict);
}

/** The notes of a submission that could not be tried. A report that shows the summary leaves these out. */
export const noMarkNote = (summary: string): string => `No mark: ${summary}.`;
export const noProgramNote = (summary: string): string => `No program: ${summary}.`;

/** For a report in which each case stands alone. */
export function wholeDetails({ details, findings = [], notes = [] }: CaseResult): string | undefined {
  const parts = [details, ...findings.slice(0, MOST_FINDINGS).map(({ text }) => text), ...notes];
  return parts.flatMap((part) => (part ? `${part.trimEnd()}\n` : [])).join("") || details;
}

/** All that is known of one failure. */
export function explanationOf(each: CaseResult): string {
  const command = each.reproduce && `To see it in the debugger:\n  ${each.reproduce}`;
  return [each.summary, wholeDetails(each)?.trimEnd(), command].filter(Boolean).join("\n");
}
