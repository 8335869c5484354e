// Grades one case: it is tried on each of its inputs, and the first failure is shrunk and explained.
import type { CheckOptions } from "../checks/checker.js";
import { Complaint } from "../program/complaint.js";
import { usesUnconnected } from "../program/devices.js";
import { Attempt, deadlineOf, type CaseContext } from "./attempt.js";
import { nameBug } from "./blame/bug.js";
import { blameOutput, describePrintedBy, MOST_OUTPUT_STEPS } from "./blame/wrong-output.js";
import { Choices, shrink } from "./choices.js";
import { cluesOf, warningOf } from "./clues.js";
import { Failure, isEndless } from "./failure.js";
import { play } from "./game.js";
import { judge, type Passed } from "./judging.js";
import { pose, type PosedProblem } from "./posing.js";
import { runsOf } from "./rehearsal.js";
import { debugCommand, showGiven, subjectOf } from "./reproduction.js";
import { caseResult, type CaseResult, type Warning } from "./results.js";
import { isSuiteMistake } from "./suite-code.js";
import { blameUngiven } from "./ungiven.js";
import { verifyAll } from "./verify-all.js";

/** Shrinking stops at whichever comes first, so that it ends in the same place on any computer. */
const SHRINKING = { attempts: 3000, steps: 100_000_000 };
/** The checks are slow, and what they find in a run that never ends, they find early. */
const CHECKED_STEPS = { endless: 100_000, other: 10_000_000 };

export function gradeCase(context: CaseContext, firstSeed: bigint, check: CheckOptions | undefined): CaseResult {
  const { case: each, bench, routine, posed } = context;
  const total = runsOf(each);
  const passed: Passed[] = [];
  let hasStarted = false;
  for (let runs = 1, seed = firstSeed; runs <= total; runs++, seed++) {
    const attempt = new Attempt(context, seed, check);
    const choices = Choices.seeded(seed);
    const outcome = tryOnce(attempt, choices, posed.get(seed));
    if (outcome instanceof Failure) {
      // It is kept only in case the failure does not come again, which is too rare to pay for describing a loop twice.
      const asFound = resultOf(
        attempt,
        isEndless(outcome.verdict) ? new Failure(outcome.verdict, outcome.summary) : outcome,
        [],
      );
      return { ...(explain(context, seed, check, outcome) ?? asFound), runs };
    }
    if (outcome && each.verifyAll) passed.push(outcome);
    hasStarted ||= attempt.trial !== undefined;
    // With nothing left to chance, another game would be the same.
    const isOnlyGame =
      each.play && !attempt.hasToldSeed && choices.made.length + bench.runner.system.streams.size === 0;
    // `play` may pass over some of its draws, but not all.
    if (!hasStarted && (isOnlyGame || runs === total)) throw new Complaint("`play` never calls `game.start`");
    if (isOnlyGame) return caseResult(each, "passed", { runs });
  }
  const complaint = each.verifyAll && verifyAll(context, passed);
  if (complaint) return caseResult(each, "wrong", { runs: total, summary: `${routine ?? "the program"} ${complaint}` });
  return caseResult(each, "passed", { runs: total });
}

/** `known` is the problem that the choices make, if that has been worked out already. */
export function tryOnce(attempt: Attempt, choices: Choices, known?: PosedProblem): Passed | Failure | undefined {
  const { case: each, code, answering = (problem): PosedProblem => problem } = attempt.context;
  // `verify` may look at a variable that `generate` has just set, so there the problem is made anew.
  if (each.verify) known = undefined;
  try {
    let passed: Passed | undefined;
    if (each.play) play(attempt, choices);
    else passed = judge(attempt, known ?? answering(pose(each, choices, code), attempt.seed));
    const finding = each.check ? attempt.trial?.checker?.findings.ranked[0] : undefined;
    return finding ? new Failure("check", `fails a check: ${finding.message}`) : passed;
  } catch (thrown) {
    if (thrown instanceof Failure) return thrown;
    throw thrown;
  }
}

/**
 * Shrinks the input, and runs it once more with the checks on: they often say why it fails. Undefined if the failure
 * does not come again, as when the suite uses Math.random.
 */
function explain(
  context: CaseContext,
  seed: bigint,
  check: CheckOptions | undefined,
  { verdict }: Failure,
): CaseResult | undefined {
  const { case: each, bench, deadline } = context;
  const { machine } = bench.runner;
  const again = (within = context): Attempt => new Attempt(within, seed, verdict === "check" ? check : undefined);
  let [attempts, steps] = [0, 0];
  const failsAlike = (choices: Choices): boolean => {
    try {
      const outcome = tryOnce(again(), choices);
      return outcome instanceof Failure && outcome.verdict === verdict;
    } catch (thrown) {
      // The program has failed already, and the suite's trouble with some smaller input does not change that.
      if (isSuiteMistake(thrown)) return false;
      throw thrown;
    } finally {
      [attempts, steps] = [attempts + 1, steps + machine.steps];
    }
  };
  // The suite's time counts here too, or a slow reference would be called thousands of times.
  const until = deadlineOf(context);
  const mayGoOn = (): boolean => attempts < SHRINKING.attempts && steps < SHRINKING.steps && Date.now() < until;
  const first = Choices.seeded(seed);
  failsAlike(first);
  const { made } = shrink(first, failsAlike, mayGoOn);

  // The time may have run out while shrinking, which must not change the verdict.
  const unhurried = { ...context, deadline: verdict === "timeout" ? deadline : Infinity };
  const maxSteps = Math.min(each.maxSteps ?? Infinity, CHECKED_STEPS[isEndless(verdict) ? "endless" : "other"]);
  const checked = new Attempt(
    verdict === "check" ? unhurried : { ...context, case: { ...each, maxSteps } },
    seed,
    // Those that do not count towards the mark may still say why it failed.
    verdict === "check" ? check : { skipped: check?.skipped },
  );
  tryOnce(checked, new Choices(made));
  const findings = checked.trial?.checker?.findings.ranked ?? [];
  const reword = blameUngiven(checked, verdict, findings, (other) => tryOnce(other, new Choices(made)));

  const attempt = again(unhurried);
  const last = tryOnce(attempt, new Choices(made));
  if (!(last instanceof Failure)) return undefined;
  const { output, evidence } = last.facts;
  const result = resultOf(attempt, reword(last), findings.map(warningOf));
  const repeat = (limit: number): void =>
    void tryOnce(again({ ...unhurried, case: { ...each, maxSteps: limit } }), new Choices(made));
  const printsAlike = (): boolean => {
    const outcome = tryOnce(again(unhurried), new Choices(made));
    return outcome instanceof Failure && outcome.facts.output?.printed === output!.printed;
  };
  // The cases share one allowance, so that a program which fails them all does not hold up the class.
  const mayRetrace = bench.stepsRetraced + machine.steps <= MOST_OUTPUT_STEPS;
  const blame = output && mayRetrace ? blameOutput(machine, output, printsAlike) : undefined;
  if (blame) bench.stepsRetraced += machine.steps;
  const printedBy = blame && describePrintedBy(blame);
  if (printedBy) return { ...result, printedBy, details: `${result.details}${printedBy.text}` };
  const named = evidence && nameBug(machine, evidence, repeat);
  return named ? { ...result, bug: named.bug, details: `${result.details}${named.text}` } : result;
}

function unconnectedIn({ context }: Attempt): string {
  const { missing = [] } = context.bench.runner.devices ?? {};
  return missing.length > 0 ? `The program ${usesUnconnected(missing)}: the suite's \`devices\` decides that.\n` : "";
}

/** The machine must be as the attempt left it. */
function resultOf(attempt: Attempt, failure: Failure, findings: readonly Warning[]): CaseResult {
  return caseResult(attempt.context.case, failure.verdict, {
    summary: `${subjectOf(attempt)} ${failure.summary}`,
    details: [showGiven(attempt, failure.facts.shows), failure.details(), unconnectedIn(attempt)].join(""),
    reproduce: debugCommand(attempt, failure, "teacher")?.text,
    reproduceOwn: debugCommand(attempt, failure, "student"),
    findings,
    pictures: failure.facts.pictures?.(),
    clues: cluesOf(attempt, failure),
  });
}
