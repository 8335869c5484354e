// Grades one submission: each case is tried on its inputs, and the first failure is shrunk and explained.
import { assemble, type Assembled } from "../assembler/assemble.js";
import type { Source, SourceFiles } from "../assembler/files/loader.js";
import type { CheckOptions } from "../checks/checker.js";
import { listOf, quote } from "../program/diagnostic.js";
import { labelNamed } from "../program/program.js";
import { placeOf } from "../program/source.js";
import { formatDiagnostics } from "../report/diagnostics.js";
import { describeFinding } from "../report/findings.js";
import { NO_COLOUR } from "../report/text.js";
import { BadCall } from "../runner/call.js";
import { Attempt, type Setting } from "./attempt.js";
import { Choices, shrink } from "./choices.js";
import { Failure } from "./failure.js";
import { PlayedGame } from "./game.js";
import { judge, pose } from "./judging.js";
import { debugCommand, showGiven, subjectOf } from "./reproduction.js";
import { caseResult, submissionResult, type CaseResult, type SubmissionResult } from "./results.js";
import { assembleRoutines } from "./routines.js";
import type { Actual, Case, Settings, Suite } from "./suite.js";
import { Bench } from "./trial.js";
import { SuiteError } from "./validation.js";

export interface Submission {
  readonly name: string;
  /** As the debugger would be given it. */
  readonly path: string;
  readonly sources: readonly Source[];
  /** What it may include, and what it may read as it runs. */
  readonly includes: SourceFiles;
  readonly find: Setting["find"];
}

export interface GradeOptions {
  readonly seed: bigint;
  /** These override the suite's. */
  readonly check?: CheckOptions | undefined;
  readonly maxSteps?: number | undefined;
  readonly defines?: Readonly<Record<string, string>> | undefined;
  /** For each case. */
  readonly seconds: number;
}

const RUNS = 100;
/** Shrinking stops at whichever comes first, so that it ends in the same place on any computer. */
const SHRINKING = { attempts: 3000, steps: 100_000_000 };
const MOST_SHOWN = 3;

/** Throws `SuiteError` if a case's own functions fail, before any submission is blamed. */
export function rehearse({ cases }: Suite): void {
  for (const each of cases) {
    try {
      if (!each.play) for (let seed = 0n; seed < 10n; seed++) pose(each, Choices.seeded(seed));
    } catch (error) {
      const isOurs = error instanceof SuiteError;
      throw new SuiteError(
        `in the case ${quote(each.name)}: ${isOurs ? error.message : String(error)}`,
        isOurs ? error.hint : undefined,
      );
    }
  }
}

export function gradeSubmission(suite: Suite, submission: Submission, options: GradeOptions): SubmissionResult {
  const built = new Map<string, Assembled & { readonly bench: Bench | undefined }>();
  const results = suite.cases.map((own) => {
    const each = withSettings(own, suite, options);
    const { defines, dialect, isa, delaySlots } = each;
    const key = JSON.stringify([each.call === undefined, defines, dialect, isa, delaySlots]);
    if (!built.has(key)) {
      const settings = { defines, dialect, isa, delaySlots, files: submission.includes, linkNeighbours: true };
      const assembled = (each.call === undefined ? assemble : assembleRoutines)([submission.sources], settings);
      built.set(key, { ...assembled, bench: assembled.program && new Bench(assembled.program) });
    }
    const { bench, diagnostics } = built.get(key)!;
    return bench ? gradeCase(each, bench, submission, options) : refusal(each, diagnostics);
  });
  return submissionResult(submission.name, submission.path, results);
}

function withSettings(own: Case, suite: Settings, options: GradeOptions): Case {
  const each = { ...suite, ...own };
  return {
    ...each,
    defines: { ...suite.defines, ...own.defines, ...options.defines },
    maxSteps: options.maxSteps ?? each.maxSteps,
    check: options.check !== undefined || each.check,
  };
}

function refusal(each: Case, diagnostics: Assembled["diagnostics"]): CaseResult {
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  const { span, message } = errors[0]!;
  const summary = `it does not assemble: ${span ? `${placeOf(span)}: ` : ""}${message}`;
  return caseResult(each, "refused", { summary, details: formatDiagnostics(errors.slice(0, 10), NO_COLOUR) });
}

function gradeCase(each: Case, bench: Bench, { path, find }: Submission, options: GradeOptions): CaseResult {
  const { machine } = bench.runner;
  const names = [each.call ?? []].flat();
  const routine = names.find((name) => labelNamed(machine.program.labels, name));
  if (names.length > 0 && routine === undefined)
    return caseResult(each, "missing", { summary: `there is no routine named ${listOf(names.map(quote), "or")}` });

  const setting: Setting = { bench, case: each, routine, find, deadline: Date.now() + 1000 * options.seconds };
  const check = each.check ? (options.check ?? {}) : undefined;
  const total = each.generate || each.play || each.verifyAll ? (each.runs ?? RUNS) : 1;
  const actuals: Actual[] = [];
  try {
    for (let run = 0; run < total; run++) {
      const seed = options.seed + BigInt(run);
      const choices = Choices.seeded(seed);
      const outcome = tryOnce(new Attempt(setting, seed, check), choices);
      if (outcome instanceof Failure)
        return { ...explain(setting, seed, check, choices, outcome, path), runs: run + 1 };
      if (outcome && each.verifyAll) actuals.push(outcome);
      // With nothing left to chance, another run would be the same.
      if (each.play && choices.made.length === 0 && !bench.runner.system.streams.size)
        return caseResult(each, "passed", { runs: run + 1 });
    }
    const complaint = each.verifyAll?.(actuals);
    return caseResult(each, complaint ? "wrong" : "passed", {
      runs: total,
      summary: complaint ? `${routine ?? "the program"} ${complaint}` : undefined,
    });
  } catch (error) {
    if (error instanceof BadCall) return caseResult(each, "missing", { summary: error.message });
    return caseResult(each, "error", {
      summary: `the suite's own code failed: ${error instanceof SuiteError ? error.message : String(error)}`,
    });
  }
}

function tryOnce(attempt: Attempt, choices: Choices): Actual | Failure | undefined {
  const each = attempt.setting.case;
  try {
    each.play?.(new PlayedGame(attempt), choices);
    const actual = each.play ? undefined : judge(attempt, choices);
    const finding = each.check ? attempt.trial?.checker?.findings.all[0] : undefined;
    return finding ? new Failure("check", `fails a check: ${finding.message}`) : actual;
  } catch (thrown) {
    if (thrown instanceof Failure) return thrown;
    throw thrown;
  }
}

/** Shrinks the input, and runs it once more with the checks on: they often say why it fails. */
function explain(
  setting: Setting,
  seed: bigint,
  check: CheckOptions | undefined,
  choices: Choices,
  first: Failure,
  path: string,
): CaseResult {
  const { machine } = setting.bench.runner;
  let [attempts, steps] = [0, machine.steps];
  const failsAlike = (smaller: Choices): boolean => {
    const outcome = tryOnce(new Attempt(setting, seed, first.verdict === "check" ? check : undefined), smaller);
    [attempts, steps] = [attempts + 1, steps + machine.steps];
    return outcome instanceof Failure && outcome.verdict === first.verdict;
  };
  const mayGoOn = (): boolean =>
    attempts < SHRINKING.attempts && steps < SHRINKING.steps && Date.now() < setting.deadline;
  const { made } = shrink(choices, failsAlike, mayGoOn);

  // The checks are slow, and what they find in a run that never ends, they find early.
  const brief = {
    ...setting,
    case: {
      ...setting.case,
      maxSteps: Math.min(setting.case.maxSteps ?? Infinity, first.verdict.startsWith("endless") ? 1e5 : 1e7),
    },
  };
  const checked = new Attempt(first.verdict === "check" ? setting : brief, seed, check ?? {});
  tryOnce(checked, new Choices(made));
  const findings = checked.trial?.checker?.findings.all.map(describeFinding) ?? [];

  const attempt = new Attempt(setting, seed, first.verdict === "check" ? check : undefined);
  const last = tryOnce(attempt, new Choices(made));
  if (!(last instanceof Failure))
    throw new SuiteError("it gave another input from the same draws, so it may be using Math.random");
  const found = findings.slice(0, MOST_SHOWN).map(({ text }) => text);
  return caseResult(setting.case, last.verdict, {
    summary: `${subjectOf(attempt)} ${last.summary}`,
    details: [showGiven(attempt, last.shows), last.details(), ...found].join(""),
    reproduce: debugCommand(attempt, path),
    findings,
  });
}
