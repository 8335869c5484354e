// Shows `verifyAll` the runs of a case, once each has passed by itself.
import { Attempt, type CaseContext } from "./attempt.js";
import { wordsAt } from "./comparison.js";
import { complaintIn, perform, type Passed } from "./judging.js";
import { Objections } from "./suite-code.js";
import type { RunSummary } from "./suite.js";
import { requirePlace } from "./validation.js";

/** Gives what is wrong, if anything is. */
export function verifyAll(context: CaseContext, runs: readonly Passed[]): string | undefined {
  const { case: each, code, bench } = context;
  const objections = new Objections();
  let inMachine = runs.at(-1);

  /** The machine has the memory of only one run, so any other is made again. That time is not the student's. */
  const wordsAfter = (run: Passed, place: string, count: number): number[] => {
    // A number might be a program's wild pointer, which only `verify` can tell from the suite's own slip.
    requirePlace(place, "words");
    if (run !== inMachine) {
      const again = new Attempt({ ...context, deadline: Infinity }, run.seed, undefined);
      code.suspended(() => code.timed(() => perform(again, run.problem.given, run.problem.expected)));
      inMachine = run;
    }
    return wordsAt(bench.runner.machine, place, count);
  };
  const summaryOf = (run: Passed): RunSummary => {
    const read = new Map<string, number[]>();
    const words: RunSummary["words"] = (place, count) => {
      const key = JSON.stringify([place, count]);
      if (!read.has(key)) objections.about("words", () => read.set(key, wordsAfter(run, place, count)));
      return [...read.get(key)!];
    };
    // Two runs with the same outcome must compare as equal, though each has a `words` of its own.
    const summary = Object.defineProperty({ ...run.outcome, words }, "words", { enumerable: false });
    return objections.strict("each of `actuals`", summary, Object.getOwnPropertyNames(summary));
  };

  const answer = code.call("verifyAll", () => each.verifyAll!(runs.map(summaryOf)));
  objections.requireNoMisuse();
  return complaintIn(answer, "verifyAll");
}
