// Grades one submission with a suite: it is assembled in each way that the cases ask for, and given to each case.
import type { Assembled } from "../assembler/assemble.js";
import type { Source, SourceFiles } from "../assembler/files/loader.js";
import type { CheckOptions } from "../checks/checker.js";
import { isCheckName, SUITE_CHECKS } from "../checks/names.js";
import { Complaint } from "../program/complaint.js";
import { listOf, quote } from "../program/diagnostic.js";
import { formatDiagnostics } from "../report/diagnostics.js";
import { placedMessage } from "../report/messages.js";
import { NO_COLOUR } from "../report/text.js";
import { MissingLabel } from "../runner/call.js";
import { findOrder, signatureOf, type Order, type Sitting } from "./argument-order.js";
import { routineIn, type CaseContext } from "./attempt.js";
import { builderFor } from "./building.js";
import { errorOf } from "./clues.js";
import { PictureFiles } from "./display/expected.js";
import type { DataFiles } from "./driver.js";
import { forbiddenUse } from "./forbidden.js";
import { withGuesses } from "./guesses.js";
import { nameOf } from "./handed-in/files.js";
import { chooseProgram, narrowed } from "./handed-in/programs.js";
import { gradeCase } from "./one-case.js";
import { rehearse, type Rehearsed } from "./rehearsal.js";
import { caseResult, submissionResult, type CaseResult, type SubmissionResult } from "./results.js";
import { Solution } from "./solution.js";
import { SuiteCode, UNWATCHED, type Overseer } from "./suite-code.js";
import { expectsSomething, type Case, type CaseSettings, type Suite } from "./suite.js";
import type { Bench } from "./trial.js";
import { UnsoundSuite } from "./validation.js";

export interface Submission {
  readonly name: string;
  /** As the debugger would be given it. */
  readonly path: string;
  readonly sources: readonly Source[];
  /** The paths of its files that may be programs too, and are not among the sources. */
  readonly elsewhere?: readonly string[];
  /** For its reports. */
  readonly notes?: readonly string[];
  /** What it may include, and what it may read as it runs. */
  readonly includes: SourceFiles;
  readonly find: CaseContext["find"];
  readonly debugOptions: CaseContext["debugOptions"];
}

/** What a suite names on the disk. */
export interface Materials {
  readonly data: DataFiles;
  readonly solution: Submission | undefined;
  /** The files beside the suite, where its PNGs are. */
  readonly beside?: DataFiles | undefined;
}

export interface GradeOptions {
  readonly seed: bigint;
  /** These override the suite's. */
  readonly check?: CheckOptions | undefined;
  readonly maxSteps?: number | undefined;
  readonly defines?: CaseSettings["defines"];
  /** What the submission draws becomes what the suite's PNGs should hold. */
  readonly updatesPictures?: boolean | undefined;
  /** For each case. */
  readonly seconds: number;
}

/**
 * Gives what grades one submission after another, which may throw `UnsoundSuite`. Throws `Complaint` for the mistakes
 * that show without a submission.
 */
export function graderFor(
  suite: Suite,
  options: GradeOptions,
  overseerOf: (caseIndex: number) => Overseer = () => UNWATCHED,
  { data, solution, beside = () => undefined }: Materials = { data: () => undefined, solution: undefined },
): (submission: Submission) => SubmissionResult {
  const settled = suite.cases.map((own) => withSettings(own, suite, options));
  const model = solution && new Solution(solution, data, options.seconds);
  const pictures = new PictureFiles(beside, options.updatesPictures ?? false);
  const cases = rehearse(settled, options.seed, (index) => new SuiteCode(overseerOf(index)), data, model, pictures);
  return (submission) => {
    const { without, notes: choice } = chooseProgram(submission, settled);
    const notes = [...choice, ...(submission.notes ?? [])];
    const result = gradeSubmission(cases, narrowed(submission, without), data, options);
    return notes.length > 0 ? { ...result, notes } : result;
  };
}

function gradeSubmission(
  cases: readonly Rehearsed[],
  submission: Submission,
  data: DataFiles,
  options: GradeOptions,
): SubmissionResult {
  const build = builderFor(submission.sources, submission.includes, data);
  const sittingOf = (rehearsed: Rehearsed, bench: Bench): Sitting => ({
    context: contextFor(rehearsed, bench, submission, options),
    posed: rehearsed.posed,
  });
  // A routine has one order for all its cases, or it could pass each in another.
  const orders = new Map<string, Order | undefined>();
  const orderFor = (each: Case): Order | undefined => {
    const key = JSON.stringify(each.call);
    if (!each.anyOrder || each.call === undefined) return undefined;
    if (!orders.has(key)) {
      const sittings = cases.flatMap((other) => {
        const bench = other.case.anyOrder && JSON.stringify(other.case.call) === key && build(other.case).bench;
        return bench ? [sittingOf(other, bench)] : [];
      });
      orders.set(key, findOrder(sittings));
    }
    return orders.get(key);
  };

  const gradeOne = (rehearsed: Rehearsed): CaseResult => {
    const each = rehearsed.case;
    const { bench, diagnostics, mnemonics = [] } = build(each);
    if (!bench) return refusal(each, diagnostics);
    const forbidden = forbiddenUse(each, mnemonics, data);
    if (forbidden) return caseResult(each, "forbidden", forbidden);
    if (!expectsSomething(each) && !rehearsed.answering) return caseResult(each, "passed");
    const order = orderFor(each);
    return withGuesses(tryCase(sittingOf(rehearsed, bench), order, options), diagnostics);
  };
  const results = cases.map((rehearsed) => {
    const start = Date.now();
    const result = gradeOne(rehearsed);
    const newPictures = rehearsed.pictures.renewed.splice(0);
    return { ...result, ...(newPictures.length > 0 && { newPictures }), seconds: (Date.now() - start) / 1000 };
  });
  return submissionResult(submission.name, submission.path, results);
}

function withSettings(own: Case, suite: Suite, options: GradeOptions): Case {
  const each = { ...suite, ...own };
  return {
    ...each,
    // A case that only forbids runs nothing, so like a call it needs no `main`.
    call: expectsSomething(own) || suite.solution !== undefined ? own.call : [],
    defines: { ...suite.defines, ...own.defines, ...options.defines },
    maxSteps: options.maxSteps ?? each.maxSteps,
    check: options.check !== undefined || (each.check ?? (each.alsoCheck && true)),
  };
}

function refusal(each: Case, diagnostics: Assembled["diagnostics"]): CaseResult {
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  const summary = `it does not assemble: ${placedMessage(errors[0]!)}`;
  const details = formatDiagnostics(errors.slice(0, 10), NO_COLOUR);
  return caseResult(each, "refused", { summary, details, clues: { error: errorOf(errors[0]!) } });
}

function contextFor(
  { case: each, code, answering, pictures }: Rehearsed,
  bench: Bench,
  { path, sources, find, debugOptions }: Submission,
  { seconds }: GradeOptions,
): CaseContext {
  const deadline = Date.now() + 1000 * seconds - code.milliseconds;
  const ownPath = sources.length === 1 ? nameOf(sources[0]!.path) : ".";
  return {
    bench,
    case: each,
    routine: routineIn(bench, each),
    answering,
    pictures,
    path,
    ownPath,
    find,
    debugOptions,
    code,
    deadline,
  };
}

function checkFor({ check, conventions, alsoCheck = [] }: Case, options: GradeOptions): CheckOptions | undefined {
  if (!check) return undefined;
  const skipped = options.check?.skipped ?? [];
  const only = [...SUITE_CHECKS, ...alsoCheck.filter(isCheckName)];
  return { skipped: conventions === false ? [...skipped, "not-restored"] : skipped, only };
}

function tryCase({ context, posed }: Sitting, found: Order | undefined, options: GradeOptions): CaseResult {
  const { case: each, routine } = context;
  const names = [each.call ?? []].flat();
  if (names.length > 0 && routine === undefined)
    return caseResult(each, "missing", { summary: `there is no routine named ${listOf(names.map(quote), "or")}` });

  try {
    const result = gradeCase({ ...context, order: found }, options.seed, checkFor(each, options), posed);
    return found ? { ...result, signature: signatureOf(context, found) } : result;
  } catch (error) {
    if (error instanceof MissingLabel) return caseResult(each, "missing", { summary: error.message });
    const { message, hint } = Complaint.from(error);
    const reason = `in the case ${quote(each.name)}: ${message}`;
    if (error instanceof UnsoundSuite) throw new UnsoundSuite(reason, hint);
    return caseResult(each, "error", { summary: `the suite failed: ${reason}`, details: hint });
  }
}
