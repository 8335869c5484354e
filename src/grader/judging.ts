// A case that is run in one go: a whole program with its input, or one call.
import { looseRegisterSlot, V0 } from "../isa/registers.js";
import type { Watcher } from "../machine/machine.js";
import { quote } from "../program/diagnostic.js";
import type { Call } from "../runner/call.js";
import { isData, type Data, type Value } from "../runner/values.js";
import { askVerify } from "./actual.js";
import { decode, type Attempt, type CaseContext } from "./attempt.js";
import { argumentName, compareFiles, Comparison, compareText, describe } from "./comparison.js";
import { judgeDisplay } from "./display/judging.js";
import { Failure } from "./failure.js";
import { Guards } from "./guards.js";
import type { PosedProblem } from "./posing.js";
import { Reader } from "./reading.js";
import { shown } from "./rules.js";
import type { Case, Expected, Given, Outcome } from "./suite.js";
import { UnsoundSuite } from "./validation.js";
import { showData } from "./views.js";

/** A run that has ended, and is yet to be judged. */
export interface Performance {
  readonly outcome: Outcome;
  readonly reader: Reader;
  readonly guards: Guards | undefined;
  /** Whether a call ended by an exit syscall. */
  readonly hasExited: boolean;
}

/** A run that has passed, with what it takes to make it again. */
export interface Passed {
  readonly outcome: Outcome;
  readonly problem: PosedProblem;
  readonly seed: bigint;
}

/** Throws `Failure`. `watch` gives what is to see the run. */
export function perform(attempt: Attempt, given: Given, expected: Expected, watch?: () => Watcher): Performance {
  const { case: each, routine } = attempt.context;
  const call = routine === undefined ? undefined : callOf(routine, given, attempt.context);
  const trial = attempt.begin(given, call, expected.output);
  const { machine, runner } = trial;
  const guards = call && new Guards(machine, call, runner.call!);
  attempt.type(given.input ?? "");
  // A game may be left waiting, which is no fault.
  if (!runner.script) trial.feed("end");
  const unwatch = watch && machine.watch(watch());
  try {
    trial.run();
    // A game's input does not end, so nothing else would finish its last line.
    if (trial.waitsFor === "line" && machine.input.peekKey(false) !== undefined) {
      attempt.type("\n");
      trial.run();
    }
  } finally {
    unwatch?.();
  }
  const by = call && runner.ending?.kind === "exit" ? runner.ending.by : "return";
  if (by === "running-off" && expected.status === undefined)
    throw new Failure("wrong", "runs off the end of the code, and should return with `jr $ra`");
  if (by === "syscall" && expected.status === undefined && (!each.mayExit || expected.returns !== undefined)) {
    const result = each.mayExit ? ` ${describe(expected.returns!)}` : "";
    throw new Failure("wrong", `ends the program, and should return${result}`);
  }

  const reader = new Reader(machine, runner.call);
  const blocks = runner.call?.blocks ?? [];
  const outcome: Outcome = {
    returns: machine.registers[V0]!,
    args: call?.args.map((value, i) => (blocks[i] ? reader.asLeft(blocks[i]) : value)) ?? [],
    output: decode(trial.take("stdout")),
    errors: decode(trial.take("stderr")),
    status: trial.status!,
  };
  return { outcome, reader, guards, hasExited: by === "syscall" };
}

/** Throws `Failure`. */
export function judge(attempt: Attempt, problem: PosedProblem): Passed {
  const { given, expected } = problem;
  const { context } = attempt;
  const each = context.case;
  const { outcome, reader, guards, hasExited } = perform(attempt, given, expected);
  if (expected.output !== undefined) compareText("output", expected.output, outcome.output, each, 0);
  const comparison = new Comparison(reader, each, given);
  if (expected.returns !== undefined) comparison.ofResult(expected.returns);
  for (const [name, wanted] of Object.entries(expected.registers ?? {})) comparison.ofRegister(name, wanted);
  for (const [place, wanted] of Object.entries(expected.memory ?? {})) comparison.ofMemory(place, asData(wanted));
  for (const [i, wanted] of expected.args?.entries() ?? [])
    if (wanted !== null && isData(wanted)) comparison.ofArgument(attempt.call!, i, wanted);
  compareFiles(expected, attempt.files!, each);
  if (expected.status !== undefined && attempt.trial!.status === undefined)
    throw new Failure("wrong", `has not ended, and should end with status ${expected.status}`);
  if (expected.status !== undefined && outcome.status !== expected.status)
    throw new Failure("wrong", `ends with status ${outcome.status}, and should end with ${expected.status}`);
  if (expected.status === undefined) {
    guards?.requireMargins(each);
    if (each.conventions !== false && !hasExited) guards?.requireRegisters(expected);
  }

  const complaint = each.verify && complaintIn(askVerify(context, reader.machine, outcome, given), "verify");
  if (complaint) throw failureOf(complaint, outcome, attempt.call, each);
  if (each.display !== undefined) judgeDisplay(attempt, given);
  return { outcome, problem, seed: attempt.seed };
}

/** `false` passes, as in `isWrong && "is wrong"`. But once `true` is seen, a `false` may have meant "wrong". */
export function complaintIn(answer: unknown, name: "verify" | "verifyAll"): string | undefined {
  if (!answer) return undefined;
  if (typeof answer === "string" || answer instanceof Error) return String(answer);
  throw new UnsoundSuite(
    `${quote(name)} gives ${shown(answer)}`,
    "It must return text that says what is wrong, or nothing if all is well.",
  );
}

/** At a label, one number or real is as good as a list of it. */
export const asData = (value: Value): Data => (isData(value) ? value : [value]);

function callOf(routine: string, { args = [], registers = {}, memory = {} }: Given, context: CaseContext): Call {
  return {
    routine,
    args,
    registers: Object.entries(registers).map(([name, value]) => [looseRegisterSlot(name)!, value]),
    memory: Object.entries(memory).map(([place, value]) => [place, asData(value)]),
    stackArguments: context.case.stackArguments,
    order: context.order,
  };
}

/** Shown with the first argument that the call changed. */
function failureOf(complaint: string, actual: Outcome, call: Call | undefined, each: Case): Failure {
  const args = call?.args ?? [];
  const index = args.findIndex((value, i) => JSON.stringify(value) !== JSON.stringify(actual.args[i]));
  if (index < 0) return new Failure("wrong", complaint);
  const states = [
    [`${argumentName(each, index, call!)} before`, args[index]!],
    ["after", actual.args[index]!],
  ] as const;
  return new Failure("wrong", complaint, () => showData(states, each.grid), { shows: index });
}
