// Grades one submission with a suite: it is assembled in each way that the cases ask for, and given to each case.
import type { Assembled } from "../assembler/assemble.js";
import type { CheckOptions } from "../checks/checker.js";
import { isCheckName, SUITE_CHECKS } from "../checks/names.js";
import { Complaint } from "../program/complaint.js";
import { listOf, quote } from "../program/diagnostic.js";
import { formatDiagnostics } from "../report/diagnostics.js";
import { placedMessage } from "../report/messages.js";
import { NO_COLOUR } from "../report/text.js";
import { MissingLabel } from "../runner/call.js";
import { findOrder, signatureOf, type Order } from "./argument-order.js";
import { contextFor, type CaseContext, type Rehearsed } from "./attempt.js";
import { builderFor } from "./building.js";
import { errorOf } from "./clues.js";
import { PictureFiles } from "./display/expected.js";
import { isInData, type DataFiles } from "./driver.js";
import { forbiddenUse } from "./forbidden.js";
import { withGuesses } from "./guesses.js";
import { chooseProgram, narrowed } from "./handed-in/programs.js";
import { gradeCase } from "./one-case.js";
import { rehearse } from "./rehearsal.js";
import { caseResult, submissionResult, type CaseResult, type SubmissionResult } from "./results.js";
import { Solution } from "./solution.js";
import type { Submission } from "./submission.js";
import { SuiteCode, UNWATCHED, type Overseer } from "./suite-code.js";
import { expectsSomething, type Case, type CaseSettings, type Suite } from "./suite.js";
import { UnsoundSuite } from "./validation.js";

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
  // A routine has one order for all its cases, or it could pass each in another.
  const orders = new Map<string, Order | undefined>();
  const orderFor = (each: Case): Order | undefined => {
    const key = JSON.stringify(each.call);
    if (!each.anyOrder || each.call === undefined) return undefined;
    if (!orders.has(key)) {
      const contexts = cases.flatMap((other) => {
        const bench = other.case.anyOrder && JSON.stringify(other.case.call) === key && build(other.case).bench;
        return bench ? [contextFor(other, submission, bench, options.seconds)] : [];
      });
      orders.set(key, findOrder(contexts));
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
    const context = { ...contextFor(rehearsed, submission, bench, options.seconds), order };
    return withGuesses(tryCase(context, options), diagnostics);
  };
  const results = cases.map((rehearsed) => {
    const start = Date.now();
    const result = gradeOne(rehearsed);
    const newPictures = rehearsed.pictures.renewed.splice(0);
    return { ...result, ...(newPictures.length > 0 && { newPictures }), seconds: (Date.now() - start) / 1000 };
  });
  return submissionResult(submission, results);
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

function checkFor({ check, conventions, alsoCheck = [] }: Case, options: GradeOptions): CheckOptions | undefined {
  if (!check) return undefined;
  const skipped = options.check?.skipped ?? [];
  const only = [...SUITE_CHECKS, ...alsoCheck.filter(isCheckName)];
  return { skipped: conventions === false ? [...skipped, "not-restored"] : skipped, only };
}

function missingRoutine({ case: each, bench }: CaseContext, names: readonly string[]): CaseResult {
  const wanted = names.map((name) => name.toLowerCase());
  const alike = bench.runner.machine.program.labels.find(({ name, kind, inMacro, span }) => {
    if (!wanted.includes(name.toLowerCase()) || kind !== "code" || inMacro) return false;
    // The suite's driver has labels too.
    return span !== undefined && !isInData(span.origin.file);
  });
  return caseResult(each, "missing", {
    summary: `there is no routine named ${listOf(names.map(quote), "or")}`,
    notes: alike && [`The program has ${quote(alike.name)}, but capital and small letters make different names.`],
  });
}

function tryCase(context: CaseContext, options: GradeOptions): CaseResult {
  const { case: each, routine, order } = context;
  const names = [each.call ?? []].flat();
  if (names.length > 0 && routine === undefined) return missingRoutine(context, names);

  try {
    const result = gradeCase(context, options.seed, checkFor(each, options));
    return order ? { ...result, signature: signatureOf(context, order) } : result;
  } catch (error) {
    if (error instanceof MissingLabel) return caseResult(each, "missing", { summary: error.message });
    const { message, hint } = Complaint.from(error);
    const reason = `in the case ${quote(each.name)}: ${message}`;
    if (error instanceof UnsoundSuite) throw new UnsoundSuite(reason, hint);
    return caseResult(each, "error", { summary: `the suite failed: ${reason}`, details: hint });
  }
}
